"""A dbt process that is started early, so that its imports overlap with Dagster's.

The process that Dagster starts later hands its arguments and its output over to this one, and
ends with its status. If nothing stands by, it runs dbt itself.
"""

import json
import os
import select
import shutil
import socket
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

FLAG = "--stand-by"
_SOCKET_VARIABLE = "LAPTIME_DBT_SOCKET"

Request = tuple[list[str], dict[str, str]]
"""dbt's arguments, and variables for its environment."""


@contextmanager
def standing_by(command: Sequence[str]) -> Iterator[None]:
    """Where no socket can be made, nothing stands by."""
    with ExitStack() as stack:
        with suppress(OSError), socket.socket(socket.AF_UNIX) as listener:
            # Not in the home folder, since a socket's path must be short.
            path = f"{stack.enter_context(TemporaryDirectory(prefix='laptime-'))}/dbt"
            listener.bind(path)
            listener.listen()
            process = subprocess.Popen(
                [*command, FLAG, str(listener.fileno())],
                pass_fds=[listener.fileno()],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            os.environ[_SOCKET_VARIABLE] = path
            stack.callback(os.environ.pop, _SOCKET_VARIABLE)
        yield


def serve(descriptor: int, run: Callable[[Request], int]) -> None:
    """Run one request. Standard input closes if the parent ends first."""
    with socket.socket(fileno=descriptor) as listener:
        ready, _, _ = select.select([sys.stdin, listener], [], [])
        # A parent that is killed cannot tidy this away.
        shutil.rmtree(Path(listener.getsockname()).parent, ignore_errors=True)
        if sys.stdin in ready:
            return
        client, _ = listener.accept()
    _, [output], _, _ = socket.recv_fds(client, 1, 1)
    for stream in (sys.stdout, sys.stderr):
        os.dup2(output, stream.fileno())
    client.sendall(bytes([run(json.loads(client.makefile().readline()))]))


def hand_over(request: Request) -> int | None:
    """dbt's exit status, or None if nothing stands by."""
    with socket.socket(socket.AF_UNIX) as server:
        path = os.environ.get(_SOCKET_VARIABLE)
        if not path or server.connect_ex(path):
            return None
        socket.send_fds(server, [b"\0"], [sys.stdout.fileno()])
        server.sendall(f"{json.dumps(request)}\n".encode())
        if status := server.recv(1):
            return status[0]
    sys.exit("dbt was killed.")
