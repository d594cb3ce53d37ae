"""Pairs names that went with like names that came."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from os.path import commonprefix

# The share of their trigrams that two names must have in common. `softmax` and `fused_softmax`
# have 0.6, and `softmax` and `softplus` 0.4.
_LEAST_LIKENESS = 0.5
# difflib takes minutes over all pairs of a few thousand names. So each name is held only against
# the few that share most of its rarest trigrams, and a trigram that many names have is no lead.
_RAREST_TRIGRAMS, _MOST_HOLDERS, _SHORTLIST = 20, 200, 5


def likely_renames(gone: Collection[str], new: Collection[str]) -> dict[str, str]:
    """The new name for each that has one. The most alike are paired first, and each only once."""
    renames: dict[str, str] = {}
    taken = set()
    for _, old_name, new_name in sorted(_like_pairs(gone, new)):
        if old_name not in renames and new_name not in taken:
            renames[old_name] = new_name
            taken.add(new_name)
    return renames


def _like_pairs(gone: Collection[str], new: Collection[str]) -> Iterator[tuple[float, str, str]]:
    # A folder that all test files lie in makes no two of them alike.
    start = commonprefix([*gone, *new]).rfind("/") + 1  # noqa: RUF071
    trigrams = {name: _trigrams(name[start:]) for name in (*gone, *new)}
    holders = defaultdict(list)
    for name in sorted(new):
        for trigram in trigrams[name]:
            holders[trigram].append(name)
    for old_name in gone:
        own = trigrams[old_name]
        shared = sorted((len(holders[t]), t) for t in own if t in holders)[:_RAREST_TRIGRAMS]
        leads = Counter(
            name for count, t in shared if count <= _MOST_HOLDERS for name in holders[t]
        )
        for name, _ in leads.most_common(_SHORTLIST):
            likeness = 2 * len(own & trigrams[name]) / (len(own) + len(trigrams[name]))
            if likeness >= _LEAST_LIKENESS:
                yield -likeness, old_name, name


def _trigrams(name: str) -> set[str]:
    padded = f"_{name.lower()}_"
    return {padded[start : start + 3] for start in range(len(padded) - 2)}
