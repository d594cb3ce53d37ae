"""Branches whose results become main's if their commit does."""

import re

from laptime.core.ci import DETACHED

# The merge queues of GitHub, Mergify, Trunk, Graphite and GitLab, and a commit with no branch.
UNPLACED = rf"gh-readonly-queue/|mergify/merge-queue/|trunk-merge/|gtmq_|/\d+/train$|^{DETACHED}$"


def is_unplaced(branch: str | None) -> bool:
    return bool(branch and re.search(UNPLACED, branch))
