"""Starts the Dagster UI, with its daemon."""

import signal
import socket
import subprocess
import sys

import yaml

from laptime.core import progress
from laptime.core.errors import LaptimeError
from laptime.core.files import write_atomically
from laptime.core.home import Home
from laptime.orchestration import run_history
from laptime.orchestration.names import CODE_LOCATION


def serve(home: Home, host: str, port: int, verbose: bool) -> int:
    """Run the web server and the daemon until they are stopped, and return their status."""
    try:
        socket.create_server((host, port), family=socket.getaddrinfo(host, port)[0][0]).close()
    except OSError as error:
        raise LaptimeError(
            f"Cannot listen on {host}:{port} ({error.strerror}). Try another --port."
        ) from error
    location = {"module_name": CODE_LOCATION, "location_name": "laptime"}
    write_atomically(
        home.dagster / "workspace.yaml",
        yaml.safe_dump({"load_from": [{"python_module": location}]}),
    )
    level = "info" if verbose else "warning"
    # The command that supersedes this one is a separate install.
    command = [sys.executable, "-W", "ignore:Function `dev_command`", "-m", "dagster", "dev"]
    command += ["--host", host, "--port", str(port)]
    command += ["--log-level", level, "--code-server-log-level", level]
    with run_history.explaining_storage_faults(home), run_history.instance_of(home) as instance:
        command += ["--workspace", f"{instance.root_directory}/workspace.yaml"]
        progress.log.warning(
            "The Dagster UI is starting at http://%s:%d. Ctrl-C stops it.", host, port
        )
        return _supervise(command, instance.root_directory)


def _supervise(command: list[str], folder: str) -> int:
    # A shell starts background jobs with SIGINT ignored, and Dagster would then ignore SIGTERM too.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    with subprocess.Popen(command, cwd=folder) as server:
        try:
            return server.wait()
        except KeyboardInterrupt:
            server.send_signal(signal.SIGINT)
            server.wait()
            return 0
