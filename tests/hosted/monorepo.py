"""A repository with tests for pytest, Jest and Go. Its machine's `TROUBLE` can upset them."""

from tests.hosted.recipe import FILES
from tests.support import git

_PYTEST = """import os

def test_{name}():
    print("the total is", {total})
    if os.getenv("TROUBLE") == "kill {name}":
        os.kill(os.getpid(), 9)
    assert {total} == 3
"""
_JEST = """test("{name}", () => {{
  if (process.env.TROUBLE === "flake {name}") throw new Error("no reply after 30 s");
  expect({total}).toBe(3);
}});
"""
_GO = """package {name}

import "testing"

func TestTotal(t *testing.T) {{
	if total := {total}; total != 3 {{
		t.Fatalf("the total of {name} is %d", total)
	}}
}}
"""
_KINDS = {
    "python": ("api/tests/test_{name}.py", _PYTEST),
    "web": ("web/{name}.test.js", _JEST),
    "go": ("services/{name}/{name}_test.go", _GO),
}


def a_test(suite, name, passes=True):
    path, text = (part.format(name=name, total=3 if passes else 4) for part in _KINDS[suite])
    return {path: text}


class Monorepo:
    """It has one Go package, so one of Go's two shards is empty."""

    def __init__(self, folder):
        self.folder = folder
        git(folder.parent, "init", "-qb", "main", folder.name)
        files = {**FILES, "package.json": "{}", "go.mod": "module example.org/shop\n\ngo 1.19\n"}
        for name in ("cart", "net", "user"):
            files |= a_test("python", name) | a_test("web", name)
        self.commit("main", files | a_test("go", "stock"))

    def commit(self, branch, files):
        """A new branch starts at main's tip."""
        if branch != "main":
            is_new = not git(self.folder, "branch", "--list", branch)
            git(self.folder, "switch", "-q", *["-c"] * is_new, branch)
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text)
        git(self.folder, "add", "--all")
        return self._finish("commit", "--allow-empty", "-qm", branch)

    def merged(self, branch):
        """What CI tests for a pull request: a commit on no branch."""
        git(self.folder, "switch", "-q", "--detach")
        hash = self._finish("merge", "--no-ff", "-qm", "merge", branch)
        git(self.folder, "update-ref", f"refs/merges/{hash}", hash)
        return hash

    def tip(self, branch="main"):
        return git(self.folder, "rev-parse", branch)

    def _finish(self, *command):
        git(self.folder, *command)
        hash = self.tip("HEAD")
        git(self.folder, "switch", "-q", "main")
        return hash
