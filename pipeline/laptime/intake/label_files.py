"""`laptime.json`: labels for the files in and below its folder."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

from laptime.core.errors import BadInput
from laptime.core.labels import Labels
from laptime.core.text import valid_text
from laptime.formats import stated_labels

NAME = "laptime.json"


@dataclass(frozen=True)
class LabelFile:
    name: str
    source: bytes | Path

    @cached_property
    def labels(self) -> dict[str, Any]:
        """If it is faulty, so are its files: without their branch they would pass for main's."""
        try:
            content = self.source.read_bytes() if isinstance(self.source, Path) else self.source
            return stated_labels.from_json(content)
        except (BadInput, OSError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise BadInput(f"its labels cannot be read from {self.name}: {cause}") from error


def labelled(labels: Labels, file: LabelFile | None) -> Labels:
    return labels.filled_from(file.labels) if file else labels


def is_of_its_run(file: LabelFile, own: Mapping[str, object]) -> bool:
    """Whether a file that carries these labels can be a late shard of the run that it labelled."""
    if not is_sound(file):
        return False
    labels = file.labels
    is_named = bool(own.keys() & {"run_id", "commit", "branch"})
    agrees = all(labels.get(name, value) == value for name, value in own.items())
    return agrees and (not is_named or ("run_id" in own and "run_id" in labels))


def is_sound(file: LabelFile | None) -> bool:
    try:
        labelled(Labels(), file)
    except BadInput:
        return False
    return True


def is_label_file(name: str | Path) -> bool:
    return PurePosixPath(name).name == NAME


def nearest_on_disk(path: Path, roots: Sequence[Path]) -> LabelFile | None:
    """The nearest to a file below the first root. Further roots are copies of that one's tree."""
    for folder in path.relative_to(roots[0]).parents:
        for found in (root / folder / NAME for root in roots):
            if found.exists():
                return LabelFile(valid_text(str(found)), found)
    return None


def nearest_member(name: str, members: Mapping[str, bytes], archive: str) -> LabelFile | None:
    for folder in PurePosixPath(name).parents:
        if (found := str(folder / NAME)) in members:
            return LabelFile(f"{archive}/{found}", members[found])
    return None
