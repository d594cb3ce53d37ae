"""XML as small trees, one for each element that a reader asks for."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from laptime.formats.parsing.document import Document
from laptime.formats.parsing.xml import OnText, scan_xml


@dataclass(slots=True)
class Element:
    tag: str
    attributes: dict[str, str]
    line: int
    parent: "Element | None"
    children: list["Element"] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)

    def get(self, name: str) -> str:
        return self.attributes.get(name, "")

    def all(self, *path: str) -> Iterator["Element"]:
        if not path:
            yield self
        for child in self.children if path else ():
            if child.tag == path[0]:
                yield from child.all(*path[1:])

    def text(self, *path: str) -> str:
        return "\n".join("".join(found.pieces) for found in self.all(*path))


def read_elements(document: Document, readers: Mapping[str, Callable[[Element], None]]) -> None:
    """Each reader gets the elements of its tag as they end. Those then leave the tree."""
    current = Element("", {}, 0, None)

    def start(tag: str, attributes: dict[str, str], line: int) -> OnText:
        nonlocal current
        current = Element(tag, attributes, line, current)
        return current.pieces.append

    def end(tag: str) -> None:
        nonlocal current
        element, current = current, current.parent or current
        if reader := readers.get(tag):
            reader(element)
            element.children.clear()
        else:
            current.children.append(element)

    scan_xml(document, start, end)
