"""The manual's recipe for GitLab. Its scripts are GitHub's, whose test tries more."""

import itertools
import json
import shutil
from urllib.parse import parse_qs

import yaml

from tests.hosted.monorepo import a_test
from tests.hosted.recipe import FILES
from tests.support import serving

RECIPE = yaml.safe_load(FILES[".gitlab-ci.yml"])
JOBS = {name: job for name, job in RECIPE.items() if "rules" in job and name != "workflow"}
# Python's suite stands for the three.
SUITES = {"SUITE": ["python"]}


def first_met(rules, variables):
    def value(word):
        return variables.get(word[1:]) if word.startswith("$") else word.strip('"')

    for rule in rules:
        left, operator, right = rule["if"].split()
        if (value(left) == value(right)) == {"==": True, "!=": False}[operator]:
            return rule
    return None


class Pipeline:
    """What GitLab does around the commands: rules, stages, variables and artifacts."""

    ids = itertools.count(1)

    def __init__(self, repository, machines, hash, variables):
        self.repository, self.machines, self.hash = repository, machines, hash
        self.variables = {
            "GITLAB_CI": "true",
            "CI_DEFAULT_BRANCH": "main",
            "CI_COMMIT_SHA": hash,
            "CI_PIPELINE_ID": str(next(self.ids)),
            **RECIPE["variables"],
            **variables,
        }
        self.variables |= first_met(RECIPE["workflow"]["rules"], self.variables)["variables"]
        self.artifacts = repository.folder.with_name(self.variables["CI_PIPELINE_ID"])
        self.passed = {}

    def start(self, **trouble):
        """Again, it retries what failed. Returns the jobs that make the pipeline fail."""
        failed = []
        for stage in RECIPE["stages"]:
            due = "on_failure" if failed else "on_success"
            for name, own in JOBS.items():
                job = JOBS.get(own.get("extends"), {}) | own
                rule = first_met(job["rules"], self.variables)
                if job["stage"] != stage or not rule or rule.get("when", "on_success") != due:
                    continue
                [matrix] = job.get("parallel", {}).get("matrix", [{}])
                for values in itertools.product(*(matrix and matrix | SUITES).values()):
                    key = f"{name}: [{', '.join(values)}]" if values else name
                    variables = dict(zip(matrix, values, strict=True)) | trouble
                    self.passed[key] = self.passed.get(key) or self._job(key, job, variables)
                    failed += [name] * (not self.passed[key] and not rule.get("allow_failure"))
        return failed

    def _job(self, key, job, variables):
        own = {"CI_JOB_NAME": key, "CI_JOB_ID": str(next(self.ids)), **job.get("variables", {})}
        variables = self.variables | own | variables
        stage = RECIPE["stages"].index(job["stage"])
        stored = self.artifacts / f"{stage} {key.replace('/', '-')}"
        with self.machines.new() as machine:
            machine.check_out(self.repository, self.hash)
            for earlier in self.artifacts.glob("*"):
                if int(earlier.name[0]) < stage:
                    shutil.copytree(earlier, machine.work, dirs_exist_ok=True)
            has_passed = machine.run("\n".join(job["script"]), variables)
            assert machine.run("\n".join(job.get("after_script", [])), variables)
            shutil.rmtree(stored, ignore_errors=True)
            stored.mkdir(parents=True)
            artifacts = job.get("artifacts", {"paths": []})
            for path in artifacts["paths"] if has_passed or artifacts.get("when") else ():
                shutil.move(machine.work / path, stored)
        return has_passed


def test_each_pipeline_has_the_right_colour(repository, machines, keys):
    notes = [{"id": 1, "author": {"id": 2}, "body": "<!-- laptime --> ok"}]

    def api(request):
        assert request.headers["PRIVATE-TOKEN"] == "a-token"
        path = request.path.partition("?")[0].removeprefix("/projects/3/merge_requests/5")
        body = {name: text for name, [text] in parse_qs(request.body.decode()).items()}
        if (request.command, path) == ("POST", "/notes"):
            notes.append({"id": len(notes) + 1, "author": {"id": 7}, **body})
        elif request.command == "PUT":
            notes[int(path.removeprefix("/notes/")) - 1] |= body
        return 200, {}, json.dumps({"id": 7} if path == "/user" else notes).encode()

    def on_main(source):
        variables = {"CI_PIPELINE_SOURCE": source, "CI_COMMIT_BRANCH": "main", **keys}
        return Pipeline(repository, machines, repository.tip(), variables)

    def merge_request(url):
        variables = {
            "CI_PIPELINE_SOURCE": "merge_request_event",
            "CI_API_V4_URL": url,
            "CI_MERGE_REQUEST_PROJECT_ID": "3",
            "CI_MERGE_REQUEST_IID": "5",
            "CI_MERGE_REQUEST_SOURCE_BRANCH_NAME": "topic",
            "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main",
            "COMMENT_TOKEN": "a-token",
            **{name: key for name, key in keys.items() if name.startswith("READER")},
        }
        return Pipeline(repository, machines, repository.tip("topic"), variables)

    assert on_main("push").start() == ["plan"]
    assert on_main("schedule").start() == []
    base = repository.commit("main", a_test("python", "cart", passes=False))
    assert on_main("push").start() == ["tests"]
    repository.commit("topic", {"notes.txt": "hello"})
    repository.commit("main", a_test("python", "cart"))
    assert on_main("push").start() == []
    assert on_main("schedule").start() == []

    with serving(api) as (url, _):
        pipeline = merge_request(url)
        assert pipeline.start(TROUBLE="kill net") == ["tests"]
        assert "may not merge" in notes[1]["body"]
        # Main has been mended since, but the branch is judged where it left main.
        assert pipeline.start() == []
    [_, note] = notes
    assert "may merge" in note["body"] and "broken on main" in note["body"]
    assert f"merge base, {base[:10]}" in note["body"]
