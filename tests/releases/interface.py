"""Lists what programs can rely on. `python -m tests.releases.interface` adds what is new."""

import re
import tempfile
from pathlib import Path

import laptime
from docs.generate import pages
from laptime.core.home import Home
from laptime.formats.registry import FORMATS
from pytest_laptime import plugin

PROMISED = Path(__file__).with_name("interface.txt")


def names(home):
    """Commands with their flags, settings and mart columns come from the generated manual."""
    yield from (f"python: {name}" for name in laptime.__all__)
    yield from (f"format: {name}" for name in FORMATS)
    options = re.findall(r'add\(\s*"(--[\w-]+)"', Path(plugin.__file__).read_text())
    yield from (f"pytest: {option}" for option in options)
    for text in pages(home).values():
        for section in text.split("\n## ")[1:]:
            title = section.partition("\n")[0].strip("`")
            yield title
            for name, choices in re.findall(r"^\| `([^ `]+) ?([^`]*)`", section, re.MULTILINE):
                yield f"{title}: {name}"
                yield from (
                    f"{title}: {name} {choice}" for choice in re.findall(r"[\w-]+", choices)
                )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        known = {*PROMISED.read_text().splitlines(), *names(Home.create(scratch))}
    PROMISED.write_text("".join(f"{name}\n" for name in sorted(known)))
