"""The addresses of the explorer's pages. `site/links.js` reads them."""

from urllib.parse import quote, urlencode

from laptime.core.home import Home


def link(page: str, *names: str, **filters: str) -> str:
    """As in `#/file/pytorch/test_ops?place=linux`."""
    path = "/".join(quote(name, safe="") for name in (page, *names))
    return f"#/{path}?{urlencode(filters)}" if filters else f"#/{path}"


def address(home: Home, link: str = "") -> str:
    """A link as a URL that a terminal can open."""
    return home.report_page.as_uri() + link
