"""Who owns a path, by the rules of a CODEOWNERS file."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple


class OwnerRule(NamedTuple):
    regex: str
    owners: list[str]
    section: str
    is_exclusion: bool


@dataclass(frozen=True)
class Owners:
    rules: Sequence[OwnerRule] = ()
    paths: Mapping[tuple[str, str], Mapping[str, str | None]] = field(default_factory=dict)
    """For each job and config, where the repository has its test files."""

    def of(self, path: str) -> list[str]:
        """In each section the last rule that matches counts, unless one excludes the path."""
        matching = [rule for rule in self.rules if re.search(rule.regex, path)]
        excluded = {rule.section for rule in matching if rule.is_exclusion}
        last = {rule.section: rule for rule in matching if rule.section not in excluded}
        counting = sorted(last.values(), key=matching.index)
        return list(dict.fromkeys(owner for rule in counting for owner in rule.owners))

    def of_test_file(self, job: str, config: str, name: str) -> list[str]:
        """A file that main has not run is taken to be named from the folder that its others are."""
        known = self.paths.get((job, config), {})
        if name in known:
            return self.of(path) if (path := known[name]) else []
        roots = Counter(p.removesuffix(n) for n, p in known.items() if p and p.endswith(n))
        return self.of(roots.most_common(1)[0][0] + name) if roots else []
