"""A hosted runner: an empty disk, and the tools that its image would have."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.hosted.recipe import TOOLS
from tests.support import ROOT, git

# `.ci/installs` installs both packages from a git address. Here they are ready.
_PIPX = f"""#!/bin/sh
case $2 in
  *"#subdirectory=plugins/laptime-client") ln -s "{ROOT}/.venv-client/bin/laptime" "$HOME/bin" ;;
  *) ln -s "{Path(sys.executable).with_name("laptime")}" "$HOME/bin" ;;
esac
"""


@dataclass
class Machine:
    work: Path
    variables: dict
    log: str = ""

    def check_out(self, repository, hash):
        git(self.work, "init", "-qb", "unborn")
        git(
            self.work, "fetch", "-q", repository.folder, "+refs/heads/*:refs/remotes/origin/*", hash
        )
        git(self.work, "switch", "-q", "--detach", hash)

    def run(self, script, variables):
        done = subprocess.run(
            ["bash", "-e", "-c", script],
            cwd=self.work,
            env=self.variables | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        print(f"$ {script}\n{done.stdout}exit {done.returncode}")
        self.log += done.stdout
        return done.returncode == 0


class Machines:
    """They reach nothing but the bucket's server."""

    def __init__(self, folder, bucket_port):
        self._home = folder / "runner"
        path = [x for x in os.environ["PATH"].split(os.pathsep) if not Path(x, "laptime").exists()]
        self.variables = {
            "HOME": str(self._home),
            "PATH": os.pathsep.join([str(self._home / "bin"), *path]),
            "LANG": "C.UTF-8",
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{bucket_port}",
            "AWS_EC2_METADATA_DISABLED": "true",
            "GOPROXY": "off",
            "GOCACHE": str(folder / "go-cache"),
            "npm_config_offline": "true",
            "npm_config_update_notifier": "false",
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        }

    @contextmanager
    def new(self):
        tools, work = self._home / "bin", self._home / "work"
        tools.mkdir(parents=True)
        work.mkdir()
        for tool in (TOOLS / "bin/aws", TOOLS / "bin/gh", Path(sys.executable).with_name("pytest")):
            (tools / tool.name).symlink_to(tool)
        (tools / "pipx").write_text(_PIPX)
        (tools / "pipx").chmod(0o755)
        (self._home / "node_modules").symlink_to(TOOLS / "node_modules")
        try:
            yield Machine(work, self.variables)
        finally:
            shutil.rmtree(self._home)
