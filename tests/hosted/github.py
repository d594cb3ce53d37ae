"""What GitHub does around a workflow's commands: variables, conditions, secrets and artifacts."""

import itertools
import json
import re
import shutil
from fnmatch import fnmatch
from http.server import BaseHTTPRequestHandler
from socketserver import UnixStreamServer
from urllib.parse import parse_qs, urlsplit

import yaml

from tests.hosted.recipe import FILES

_PYTHON = {"&&": " and ", "||": " or ", "!": " not ", "always()": "True"}
_TOKEN = re.compile(r"'[^']*'|&&|\|\||[!=]=|!|always\(\)|[a-z][\w.-]*")


def evaluated(expression, context):
    def as_python(found):
        token = found[0]
        return _PYTHON.get(token) or (repr(context[token]) if token[0].isalpha() else token)

    return eval(_TOKEN.sub(as_python, expression).strip())


def filled(text, context):
    def value(found):
        result = evaluated(found[1], context)
        return json.dumps(result) if isinstance(result, bool) else str(result)

    return re.sub(r"\$\{\{(.*?)}}", value, str(text))


class Run:
    """One run of a workflow. `results` and `logs` are by job, and by its place in a matrix."""

    def __init__(self, hub, workflow, event, hash, variables, context=(), is_fork=False):
        self.hub, self.event, self.hash, self.is_fork = hub, event, hash, is_fork
        self.workflow = yaml.safe_load(FILES[f".github/workflows/{workflow}.yml"])
        assert event in self.workflow[True]  # YAML reads `on` so.
        self.id, self.attempt, self.summary = len(hub.runs) + 1, 0, ""
        hub.runs.append(self)
        self.artifacts = hub.folder / f"artifacts-{self.id}"
        self.variables, self.context = variables, dict(context)
        self.results, self.logs = {}, {}

    @property
    def failed(self):
        return {name for name, result in self.results.items() if result == "failure"}

    def start(self, **trouble):
        """Again, it is "Re-run failed jobs", which also runs the jobs that need those."""
        self.attempt += 1
        has_run, outcomes = set(), {}
        for name, job in self.workflow["jobs"].items():
            matrix, needs = job.get("strategy", {}).get("matrix", {}), job.get("needs")
            results = set()
            for index, values in enumerate(itertools.product(*matrix.values())):
                key = " ".join([name, *values])
                if self.results.get(key) != "success" or needs in has_run:
                    context = {f"matrix.{axis}": x for axis, x in zip(matrix, values, strict=True)}
                    context |= {"strategy.job-index": index, **self._context(job)}
                    context[f"needs.{needs}.result"] = before = outcomes.get(needs, "success")
                    self.results[key] = "skipped"
                    if _is_due(job, context, before == "success"):
                        self.results[key] = self._job(name, key, job, context, trouble)
                    has_run.add(name)
                results.add(self.results[key])
            outcomes[name] = min(results)
        return self

    def _context(self, job):
        in_environment = job.get("environment") == "main"
        assert job.get("environment") in (None, "main")
        is_main = self.variables["GITHUB_REF_NAME"] == "main"
        has = {"WRITER": in_environment and is_main, "READER": not self.is_fork}
        secrets = {f"secrets.{x}": key * has[x[:6]] for x, key in self.hub.keys.items()}
        own = {"github.event_name": self.event, "github.run_attempt": self.attempt}
        return {**self.context, **secrets, **own, "github.token": "a-token"}

    def _job(self, name, key, job, context, trouble):
        with self.hub.machines.new() as machine:
            summary = machine.work.with_name("summary")
            variables = {
                "GITHUB_ACTIONS": "true",
                "GITHUB_SERVER_URL": "https://example.org",
                "GITHUB_REPOSITORY": "team/shop",
                "GITHUB_EVENT_NAME": self.event,
                "GITHUB_JOB": name,
                "GITHUB_SHA": self.hash,
                "GITHUB_RUN_ID": str(self.id),
                "GITHUB_RUN_ATTEMPT": str(self.attempt),
                "GITHUB_STEP_SUMMARY": str(summary),
                **self.hub.variables,
                **self.variables,
                **trouble,
            }
            has_passed = True
            for step in job["steps"]:
                if not _is_due(step, context, has_passed):
                    continue
                if "uses" in step:
                    inputs = {x: filled(text, context) for x, text in step["with"].items()}
                    has_passed &= self._action(step["uses"], inputs, machine)
                else:
                    own = {
                        x: y
                        for z in (self.workflow, job, step)
                        for x, y in z.get("env", {}).items()
                    }
                    own = {x: filled(text, context) for x, text in own.items()}
                    has_passed &= machine.run(filled(step["run"], context), variables | own)
            self.logs[key] = machine.log
            self.summary = summary.read_text() if summary.exists() else self.summary
        return "success" if has_passed else "failure"

    def _action(self, action, inputs, machine):
        path = machine.work / inputs.get("path", "")
        if action.startswith("actions/checkout@"):
            assert inputs["fetch-depth"] == "0"
            machine.check_out(self.hub.repository, self.hash)
        elif action.startswith("actions/upload-artifact@"):
            stored = self.artifacts / inputs["name"]
            if stored.exists() and not inputs.get("overwrite"):
                return False
            shutil.rmtree(stored, ignore_errors=True)
            stored.mkdir(parents=True)
            if path.is_dir():
                hidden = shutil.ignore_patterns(".*")
                shutil.copytree(path, stored, ignore=hidden, dirs_exist_ok=True)
            elif path.exists():
                shutil.copy(path, stored)
        else:
            assert action.startswith("actions/download-artifact@")
            assert "name" in inputs or inputs["merge-multiple"]
            run = self.hub.runs[int(inputs.get("run-id", self.id)) - 1]
            wanted = inputs.get("name") or inputs["pattern"]
            found = [x for x in run.artifacts.glob("*") if fnmatch(x.name, wanted)]
            for stored in found:
                shutil.copytree(stored, path, dirs_exist_ok=True)
            return bool(found) or "pattern" in inputs
        return True


def _is_due(part, context, all_has_passed):
    condition = part.get("if", "")
    is_met = evaluated(condition, context) if condition else True
    return is_met and (all_has_passed or "always()" in condition)


class GitHub(UnixStreamServer):
    """A repository, and the part of the API that comments. `gh` reaches it through a socket."""

    def __init__(self, folder, repository, machines, keys):
        super().__init__(str(folder / "api"), _Api)
        self.folder, self.repository, self.machines, self.keys = folder, repository, machines, keys
        (folder / "config.yml").write_text(f"version: 1\nhttp_unix_socket: {folder / 'api'}")
        quiet = {"GH_NO_UPDATE_NOTIFIER": "1", "GH_TELEMETRY": "false", "DO_NOT_TRACK": "1"}
        self.variables = {"GH_CONFIG_DIR": str(folder), **quiet}
        self.runs = []
        self.comments = [{"id": 1, "user": {"login": "stranger"}, "body": "<!-- laptime --> ok"}]

    def on_main(self, workflow, event, context=()):
        variables = {"GITHUB_REF_NAME": "main"}
        return Run(self, workflow, event, self.repository.tip(), variables, context)

    def pull_request(self, branch, is_fork=False):
        names = {"GITHUB_REF_NAME": "5/merge", "GITHUB_HEAD_REF": branch, "GITHUB_BASE_REF": "main"}
        hash = self.repository.merged(branch)
        return Run(self, "ci", "pull_request", hash, names, is_fork=is_fork)

    def queue(self, branch):
        name = f"gh-readonly-queue/main/pr-5-{self.repository.tip()}"
        hash = self.repository.merged(branch)
        return Run(self, "ci", "merge_group", hash, {"GITHUB_REF_NAME": name})

    def comment_on(self, run):
        """Returns the bot's comments."""
        branch = run.variables["GITHUB_HEAD_REF"]
        event = {
            "id": run.id,
            "event": run.event,
            "head_branch": branch,
            "head_sha": self.repository.tip(branch),
            "head_repository.owner.login": "team",
        }
        context = {f"github.event.workflow_run.{name}": x for name, x in event.items()}
        assert self.on_main("comment", "workflow_run", context).start().failed == set()
        return [comment["body"] for comment in self.comments[1:]]

    def answer(self, method, path, query, body):
        match method, path.removeprefix("/repos/team/shop/").split("/"):
            case "GET", ["pulls"]:
                hash = self.repository.tip(query["head"][0].removeprefix("team:"))
                return [{"number": 4, "head": {"sha": "old"}}, {"number": 5, "head": {"sha": hash}}]
            case "GET", ["issues", "5", "comments"]:
                return self.comments
            case "POST", ["issues", "5", "comments"]:
                own = {"id": len(self.comments) + 1, "user": {"login": "github-actions[bot]"}}
                self.comments.append(own | json.loads(body))
                return own
            case "PATCH", ["issues", "comments", id]:
                self.comments[int(id) - 1] |= json.loads(body)
                return {}
        raise LookupError(method, path)


class _Api(BaseHTTPRequestHandler):
    def do_GET(self):
        url, body = urlsplit(self.path), self.rfile.read(int(self.headers["Content-Length"] or 0))
        answer = self.server.answer(self.command, url.path, parse_qs(url.query), body)
        self.send_response_only(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    do_POST = do_PATCH = do_GET
