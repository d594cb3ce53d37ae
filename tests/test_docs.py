import re
import tomllib
from itertools import pairwise

from markdown_it import MarkdownIt

from docs.generate import pages
from laptime.core.settings import Settings
from laptime.formats.registry import FORMATS
from tests.support import ROOT, rows

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def local_links(page):
    inline = (
        token for block in MarkdownIt().parse(page.read_text()) for token in block.children or ()
    )
    links = (token.attrGet("href") or token.attrGet("src") for token in inline)
    return [link for link in links if link and not link.startswith("http")]


def anchors(page):
    """As GitHub makes them from the headings."""
    tokens = MarkdownIt().parse(page.read_text())
    headings = (text.content for tag, text in pairwise(tokens) if tag.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_generated_pages_are_current(demo):
    for path, text in pages(demo).items():
        assert path.read_text() == text, "run `make docs`"


def test_every_command_option_setting_and_column_has_a_meaning(demo):
    for text in pages(demo).values():
        assert not re.findall(r"^\| `.*\| (?:None)? ?\|$", text, re.MULTILINE)


def test_links_lead_somewhere():
    broken = []
    for page in PAGES:
        for link in local_links(page):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.relative_to(ROOT)}: {link}")
    assert broken == []


def test_every_tutorial_has_a_test_that_follows_it():
    tutorials = [page.stem for page in ROOT.glob("docs/tutorials/*.md")]
    assert tutorials
    assert [n for n in tutorials if not (ROOT / f"tests/tutorials/test_{n}.py").exists()] == []


def test_every_format_is_listed():
    page = (ROOT / "docs/formats.md").read_text()
    assert [name for name in FORMATS if f"| `{name}` |" not in page] == []


def test_the_settings_in_the_manual_are_valid():
    pages = "".join(page.read_text() for page in PAGES)
    examples = re.findall(r"```toml\n(.*?)```", pages, re.DOTALL)
    assert examples
    for example in examples:
        if "[build-system]" not in example:
            Settings.model_validate(tomllib.loads(example))


def test_each_documented_question_has_an_answer(demo):
    queries = re.findall(r"```sql\n(.*?)```", (ROOT / "docs/questions.md").read_text(), re.DOTALL)
    assert len(queries) >= 9
    # The demo has one day of test times, and no reports.
    unanswered = [re.findall(r"from (\w+)", sql)[0] for sql in queries if not rows(demo, sql)]
    assert unanswered == ["test_regressions", "flaky_tests"]
