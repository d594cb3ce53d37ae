"""The chart library, Vega-Lite, as one script from the installed vl-convert."""

from contextlib import suppress
from importlib.metadata import version

from laptime.core.files import write_atomically
from laptime.core.home import Home


def library(home: Home) -> str:
    """Bundling it takes seconds, so the home folder keeps a copy."""
    path = home.build / f"charts-{version('vl-convert-python')}.js"
    with suppress(FileNotFoundError):
        return path.read_text(encoding="utf-8")

    import vl_convert

    script = vl_convert.javascript_bundle()  # type: ignore[call-arg]
    # Someone who may only read the home can still have a report elsewhere.
    with suppress(OSError):
        write_atomically(path, script)
    return script
