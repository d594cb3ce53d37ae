"""The job, run, commit, branch, attempt and link, from a CI system's variables and from git.

laptime has this file too, as a link. So it must import nothing but Python's own modules.
"""

from __future__ import annotations

import json
import os
import re
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Optional

NAMES = ("job", "config", "run_id", "commit", "branch", "committed_at", "attempt", "job_url")
DETACHED = "detached"
"""Results with no branch count as main's, so a commit that cannot be placed needs a name."""

Labels = dict[str, Optional[str]]

_USUAL_MAINS = ("main", "master")
# Under these, GitHub's variables are the default branch's, whatever the job is about.
_INDIRECT_EVENTS = ("workflow_run", "issue_comment")
_GIT_TIMEOUT_S = 10


def find_labels(
    environment: Mapping[str, str], folder: Path, mains: Sequence[str] = _USUAL_MAINS
) -> dict[str, str]:
    """Those of the code that is checked out in a folder."""
    labels = job_labels(environment)
    if head := _git(folder, "rev-parse", "--verify", "HEAD"):
        commit, branch = _checked_out(environment, labels, folder, head[0], mains)
        if dated := _git(folder, "log", "-1", "--format=%cI", commit):
            labels["committed_at"] = dated[-1]
        labels |= {"commit": commit, "branch": branch}
    return labels


def with_given(found: Mapping[str, str], given: Mapping[str, str]) -> dict[str, str]:
    """What the user gives wins."""
    labels = {**found, **given}
    if labels.get("commit") != found.get("commit") and "committed_at" not in given:
        labels.pop("committed_at", None)
    return labels


def job_labels(environment: Mapping[str, str]) -> dict[str, str]:
    """Those of the CI job, and of the push or the pull request that it is about."""
    labels = next((read(environment) for flag, read in _SYSTEMS if environment.get(flag)), {})
    # Buildkite says `HEAD` for a build that was started by hand.
    return {name: value for name, value in labels.items() if value and value != "HEAD"}


def default_branch(env: Mapping[str, str]) -> str | None:
    """The repository's, if the CI system says."""
    return (
        _github_event(env, "repository").get("default_branch")
        or env.get("CI_DEFAULT_BRANCH")
        or env.get("BUILDKITE_PIPELINE_DEFAULT_BRANCH")
        or (env.get("BRANCH_NAME") if env.get("BRANCH_IS_PRIMARY") == "true" else None)
    )


def _checked_out(
    env: Mapping[str, str], job: Mapping[str, str], folder: Path, head: str, mains: Sequence[str]
) -> tuple[str, str]:
    """A job may check out another commit than the one that started it."""
    commit, branch = job.get("commit", ""), job.get("branch")
    event = env.get("GITHUB_EVENT_NAME")
    if event in _INDIRECT_EVENTS and not (branch and commit == head):
        default = env.get("GITHUB_REF_NAME") or mains[0]
        if _is_in_line(folder, env.get("GITHUB_SHA", "")):
            return head, default
        # A fork's branch may have been checked out as `main`.
        own = _proposed(_branch_in_git(folder, mains), default)
        return head, branch if branch and own == DETACHED and branch != default else own
    is_known = bool(re.fullmatch(r"\w+", commit) and _git(folder, "cat-file", "-t", commit))
    # The tests may be those of another repository than the one that the job is about.
    if not commit or head.startswith(commit) or not (is_known or event):
        return commit or head, branch or _branch_in_git(folder, mains)
    if branch and any(env.get(name, "") not in ("", "false") for name in _SET_FOR_PULL_REQUESTS):
        # Each shard may have merged main into it, and so made a commit of its own.
        is_merged = is_known and _git(folder, "rev-list", "--count", f"HEAD..{commit}") == ["0"]
        return commit if is_merged else head, branch
    return head, _branch_in_git(folder, mains)


def _github(env: Mapping[str, str]) -> Labels:
    head, commit = env.get("GITHUB_HEAD_REF"), env.get("GITHUB_SHA")
    branch = env.get("GITHUB_REF_NAME") or env.get("GITHUB_REF", "").removeprefix("refs/heads/")
    if head:
        branch = _proposed(head, env.get("GITHUB_BASE_REF"))
    elif run := _github_event(env, "workflow_run"):
        commit, name = run.get("head_sha"), run.get("head_branch") or DETACHED
        is_proposed = str(run.get("event")).startswith("pull_request")
        branch = _proposed(name, branch) if is_proposed else name
    elif (issue := _github_event(env, "issue")).get("pull_request") is not None:
        commit, branch = None, f"pull/{issue.get('number')}"
    parts = [env.get(f"GITHUB_{name}", "") for name in ("SERVER_URL", "REPOSITORY", "RUN_ID")]
    attempt = f"/attempts/{number}" if (number := env.get("GITHUB_RUN_ATTEMPT")) else ""
    return {
        # No variable has the job's own number, so this is the page of its run.
        "job_url": "{}/{}/actions/runs/{}".format(*parts) + attempt if all(parts) else None,
        "job": env.get("GITHUB_JOB"),
        "run_id": env.get("GITHUB_RUN_ID"),
        "attempt": env.get("GITHUB_RUN_ATTEMPT"),
        "commit": commit,
        "branch": branch,
    }


def _github_event(env: Mapping[str, str], part: str) -> dict[str, Any]:
    with suppress(KeyError, OSError, ValueError, TypeError):
        return dict(json.loads(Path(env["GITHUB_EVENT_PATH"]).read_bytes())[part])
    return {}


def _gitlab(env: Mapping[str, str]) -> Labels:
    head = env.get("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME")
    return {
        "job": _without_shard(env.get("CI_JOB_NAME", "")),
        "job_url": env.get("CI_JOB_URL"),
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
    page, job = env.get("BUILDKITE_BUILD_URL"), env.get("BUILDKITE_JOB_ID")
    return {
        "job_url": f"{page}#{job}" if page and job else page,
        "job": env.get("BUILDKITE_STEP_KEY") or _without_shard(env.get("BUILDKITE_LABEL", "")),
        "run_id": env.get("BUILDKITE_BUILD_NUMBER") or env.get("BUILDKITE_BUILD_ID"),
        "attempt": _attempt_after(env.get("BUILDKITE_RETRY_COUNT")),
        "commit": env.get("BUILDKITE_COMMIT"),
        "branch": _proposed(branch, base) if is_proposed else branch,
    }


def _circleci(env: Mapping[str, str]) -> Labels:
    return {
        "job": env.get("CIRCLE_JOB"),
        "job_url": env.get("CIRCLE_BUILD_URL"),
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
        "job_url": env.get("BUILD_URL"),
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
_SET_FOR_PULL_REQUESTS = (
    "GITHUB_HEAD_REF",
    "CI_MERGE_REQUEST_SOURCE_BRANCH_NAME",
    "BUILDKITE_PULL_REQUEST",
    "CIRCLE_PULL_REQUEST",
    "CHANGE_BRANCH",
)


def _attempt_after(retries: str | None) -> str | None:
    return str(int(retries) + 1) if retries and retries.isdecimal() else None


def _proposed(head: str, base: str | None) -> str:
    """A fork's branch may be called `main` too, and must not pass for the main line."""
    return f"pull/{head}" if head in (base, "", *_USUAL_MAINS) else head


def _without_shard(job: str) -> str:
    return re.sub(r"\s+\d+/\d+$", "", job)


def _branch_in_git(folder: Path, mains: Sequence[str]) -> str:
    """CI often checks a commit out detached. Main may then hold it, or a branch end at it."""
    if current := _git(folder, "branch", "--show-current"):
        return current[0]
    for name in mains:
        if any(
            _is_in_line(folder, f"refs/{place}/{name}") for place in ("heads", "remotes/origin")
        ):
            return name
    listing = ("for-each-ref", "--points-at=HEAD", "--format=%(refname:lstrip=2)")
    names = _git(folder, *listing, "refs/heads", "refs/remotes")
    return next((x.removeprefix("origin/") for x in names if not x.endswith("/HEAD")), DETACHED)


def _is_in_line(folder: Path, tip: str) -> bool:
    """Whether a branch once ended at HEAD. A commit that was only merged into it is not its own."""
    if not re.fullmatch(r"\w[^\s]*", tip):
        return False
    line = _git(folder, "rev-list", "--first-parent", tip, "--not", "HEAD^@", "--")
    return bool(line) and _git(folder, "rev-parse", "HEAD") == line[-1:]


def _git(folder: Path, *arguments: str) -> list[str]:
    """Its lines, or none if git or a repository is missing: the tests must run all the same."""
    try:
        with subprocess.Popen(
            ["git", *arguments],
            cwd=folder,
            # Git sets these for its hooks, and they would lead to another repository.
            env={k: v for k, v in os.environ.items() if k not in ("GIT_DIR", "GIT_WORK_TREE")},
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
