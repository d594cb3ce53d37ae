"""Real git repositories whose commits differ in what their benchmark reports."""

import json
import sys

from laptime.core.git import Git
from laptime.experiments.bench import Budget
from laptime.experiments.commits import Commits
from laptime.experiments.runner import Recipe
from laptime.experiments.running import Question, run_ab, run_bisection
from tests.support import git

# It reports the times in `state.json`, or does what that says in their place.
BENCH = """
import json, os, random, sys, time
state = json.load(open("state.json"))
with open(os.environ.get("RUNS", os.devnull), "a") as runs:
    print(os.getcwd(), file=runs)
time.sleep(state.get("sleep", 0))
if "crash" in state:
    sys.exit(state["crash"])
noisy = lambda value: value * random.uniform(0.998, 1.002)
text = "kernel,mean_us\\n" + "".join(f"{k},{noisy(v)}\\n" for k, v in state.get("times", {}).items())
print(state.get("text", text).replace("CWD", os.getcwd()), file=open(sys.argv[1], "w"))
sys.exit(state.get("status", 0))
"""
COMMAND = (sys.executable, "-SE", "bench.py", "{output}")


class Repository:
    def __init__(self, folder, *states):
        """A state is what `BENCH` reads, or else the time of its one kernel."""
        self.folder = folder
        folder.mkdir()
        git(folder, "init", "--quiet", "--initial-branch=main")
        (folder / "bench.py").write_text(BENCH)
        self.commits = [self.commit(state, f"Commit {n}") for n, state in enumerate(states)]

    def commit(self, state, message):
        state = state if isinstance(state, dict) else {"times": {"k": state}}
        (self.folder / "state.json").write_text(json.dumps(state))
        git(self.folder, "add", ".")
        git(self.folder, "commit", "--quiet", "--allow-empty", "-m", message)
        return git(self.folder, "rev-parse", "HEAD")

    def ab(self, home, **options):
        """The judgements, by name."""
        [compared] = run_ab(home, *self._asked(**options)).comparisons
        return {judgement.name: judgement for judgement in compared.judgements}

    def bisect(self, home, **options):
        return run_bisection(home, *self._asked(**options))

    def _asked(self, base=None, head="HEAD", command=COMMAND, minutes=5, pairs=60, **recipe):
        recipe, budget = Recipe(command, **recipe), Budget(pairs, minutes)
        question = Question("p", base or self.commits[0], head, recipe, 0.03, budget)
        return Commits(Git(self.folder)), question

    def files(self):
        return {
            path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes())
            for path in self.folder.rglob("*")
        }
