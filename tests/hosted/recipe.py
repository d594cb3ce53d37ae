"""The files that the manual has a team add, as its pages print them."""

import re

from tests.buckets.server import BUCKET
from tests.support import ROOT

TOOLS = ROOT / ".venv-hosted"


def files_of(*pages):
    """Each block of code names its file in its first line."""
    text = "".join((ROOT / "docs" / page).read_text() for page in pages)
    blocks = re.findall(r"^```\w+\n(# (\.[\w./-]+).*?)^```", text, re.DOTALL | re.MULTILINE)
    return {name: block.replace("s3://my-ci", BUCKET) for block, name in blocks}


FILES = files_of("hosted-ci.md", "gitlab.md")
