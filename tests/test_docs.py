import re

from docs.generate import pages
from tests.support import ROOT


def test_generated_pages_are_current(demo):
    for path, text in pages(demo).items():
        assert path.read_text() == text, "run `make docs`"


def test_every_command_option_setting_and_column_has_a_meaning(demo):
    for text in pages(demo).values():
        assert not re.findall(r"^\| `.*\| (?:None)? ?\|$", text, re.MULTILINE)


def test_links_lead_somewhere():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
