"""The job, run, commit, branch and attempt, from a CI system's variables or else from git."""

from __future__ import annotations

import os
import re
import signal
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Optional

NAMES = ("job", "config", "run_id", "commit", "branch", "committed_at", "attempt")

Labels = dict[str, Optional[str]]

_USUAL_MAINS = ("main", "master")
_GIT_TIMEOUT_S = 10


def find_labels(environment: Mapping[str, str], folder: Path) -> dict[str, str]:
    labels = next((read(environment) for flag, read in _SYSTEMS if environment.get(flag)), {})
    # Buildkite says `HEAD` for a build that was started by hand.
    commit = labels.get("commit") or "HEAD"
    if re.fullmatch(r"\w+", commit) and (
        found := _git(folder, "log", "-1", "--format=%H %cI", commit)
    ):
        hash, labels["committed_at"] = found[-1].split()
        labels["commit"] = hash if commit == "HEAD" else commit
        labels["branch"] = labels.get("branch") or _checked_out_branch(folder)
    elif commit == "HEAD":
        labels["commit"] = None
    return {name: value for name, value in labels.items() if value}


def _github(env: Mapping[str, str]) -> Labels:
    head = env.get("GITHUB_HEAD_REF")
    return {
        "job": env.get("GITHUB_JOB"),
        "run_id": env.get("GITHUB_RUN_ID"),
        "attempt": env.get("GITHUB_RUN_ATTEMPT"),
        "commit": env.get("GITHUB_SHA"),
        "branch": _proposed(head, env.get("GITHUB_BASE_REF"))
        if head
        else env.get("GITHUB_REF_NAME") or env.get("GITHUB_REF", "").removeprefix("refs/heads/"),
    }


def _gitlab(env: Mapping[str, str]) -> Labels:
    head = env.get("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME")
    return {
        "job": _without_shard(env.get("CI_JOB_NAME", "")),
        "run_id": env.get("CI_PIPELINE_ID"),
        # Older versions of GitLab count no retries.
        **(
            {"attempt": attempt}
            if (attempt := _attempt_after(env.get("CI_JOB_RETRY_COUNT")))
            else {"ci_job": env.get("CI_JOB_NAME"), "ci_job_id": env.get("CI_JOB_ID")}
        ),
        "commit": env.get("CI_COMMIT_SHA"),
        "committed_at": env.get("CI_COMMIT_TIMESTAMP"),
        "branch": _proposed(head, env.get("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"))
        if head
        else env.get("CI_COMMIT_BRANCH") or env.get("CI_COMMIT_REF_NAME"),
    }


def _buildkite(env: Mapping[str, str]) -> Labels:
    branch = env.get("BUILDKITE_BRANCH", "")
    is_proposed = env.get("BUILDKITE_PULL_REQUEST", "") not in ("", "false")
    base = env.get("BUILDKITE_PULL_REQUEST_BASE_BRANCH")
    return {
        "job": env.get("BUILDKITE_STEP_KEY") or _without_shard(env.get("BUILDKITE_LABEL", "")),
        "run_id": env.get("BUILDKITE_BUILD_NUMBER") or env.get("BUILDKITE_BUILD_ID"),
        "attempt": _attempt_after(env.get("BUILDKITE_RETRY_COUNT")),
        "commit": env.get("BUILDKITE_COMMIT"),
        "branch": _proposed(branch, base) if is_proposed else branch,
    }


def _circleci(env: Mapping[str, str]) -> Labels:
    return {
        "job": env.get("CIRCLE_JOB"),
        # A workflow that is run again gets a new id, and keeps its workspace's.
        "run_id": env.get("CIRCLE_WORKFLOW_WORKSPACE_ID")
        or env.get("CIRCLE_WORKFLOW_ID")
        or env.get("CIRCLE_BUILD_NUM"),
        "ci_job": env.get("CIRCLE_JOB"),
        "ci_job_id": env.get("CIRCLE_BUILD_NUM"),
        "commit": env.get("CIRCLE_SHA1"),
        "branch": env.get("CIRCLE_BRANCH") or env.get("CIRCLE_TAG"),
    }


def _jenkins(env: Mapping[str, str]) -> Labels:
    name, head = env.get("BRANCH_NAME", ""), env.get("CHANGE_BRANCH")
    return {
        # A multibranch pipeline has a job for each branch, named `pipeline/branch`.
        "job": env.get("JOB_NAME", "").removesuffix("/" + name.replace("/", "%2F")),
        "run_id": env.get("BUILD_NUMBER") or env.get("BUILD_ID"),
        "commit": env.get("GIT_COMMIT"),
        "branch": _proposed(head, env.get("CHANGE_TARGET"))
        if head
        else name or env.get("GIT_BRANCH", "").removeprefix("origin/"),
    }


_SYSTEMS = (
    ("GITHUB_ACTIONS", _github),
    ("GITLAB_CI", _gitlab),
    ("BUILDKITE", _buildkite),
    ("CIRCLECI", _circleci),
    ("JENKINS_URL", _jenkins),
)


def _attempt_after(retries: str | None) -> str | None:
    return str(int(retries) + 1) if retries and retries.isdecimal() else None


def _proposed(head: str, base: str | None) -> str:
    """A fork's branch may be called `main` too, and must not pass for the main line."""
    return f"pull/{head}" if head in (base, "", *_USUAL_MAINS) else head


def _without_shard(job: str) -> str:
    return re.sub(r"\s+\d+/\d+$", "", job)


def _checked_out_branch(folder: Path) -> str | None:
    """CI often checks a commit out detached. A branch that ends at it then names it."""
    names = _git(folder, "branch", "--show-current") or [
        name.removeprefix("origin/")
        for name in _git(
            folder, "for-each-ref", "--points-at=HEAD", "--format=%(refname:lstrip=2)",
            "refs/heads", "refs/remotes",
        )
        if not name.endswith("/HEAD")
    ]  # fmt: skip
    return min(names, key=lambda name: name not in _USUAL_MAINS, default=None)


def _git(folder: Path, *arguments: str) -> list[str]:
    """Its lines, or none if git or a repository is missing: the tests must run all the same."""
    try:
        with subprocess.Popen(
            ["git", *arguments],
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        ) as process:
            try:
                output, _ = process.communicate(timeout=_GIT_TIMEOUT_S)
            except BaseException:
                _kill_with_children(process)
                raise
    except (OSError, subprocess.SubprocessError):
        return []
    return [] if process.returncode else output.decode(errors="replace").splitlines()


def _kill_with_children(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        process.kill()
    else:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
