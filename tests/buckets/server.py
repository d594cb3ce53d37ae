"""SeaweedFS on loopback, behind a relay that sees each request and can drop it."""

import json
import re
import select
import socket
import socketserver
import subprocess
import threading
from contextlib import ExitStack, contextmanager, suppress
from urllib.parse import unquote

import s3fs

from tests.support import ROOT, wait_for

WEED = ROOT / ".venv-seaweedfs/bin/weed"
BUCKET = "s3://reports"
ACCESS_KEY, SECRET_KEY = "test-access-key", "hunter2-secret-key"

_REQUEST = re.compile(rb"(GET|HEAD|PUT|POST|DELETE) (\S+) HTTP/1\.1\r\n")


def _free_ports(count):
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [server.getsockname()[1] for server in held]


@contextmanager
def seaweedfs(folder, *others):
    """Yields its port, and a client that goes straight to it. `others` are more identities."""
    credentials = [{"accessKey": ACCESS_KEY, "secretKey": SECRET_KEY}]
    identity = {"name": "test", "credentials": credentials, "actions": ["Admin"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [identity, *others]}))
    parts = ("s3", "master", "volume", "filer")
    names = [f"{part}.{port}" for part in parts for port in ("port", "port.grpc")]
    ports = dict(zip(names, _free_ports(len(names)), strict=True))
    options = {
        **ports,
        "dir": ".",
        "ip": "127.0.0.1",
        "ip.bind": "127.0.0.1",
        "s3.ip.bind": "127.0.0.1",
        "master.telemetry": "false",
        "master.electionTimeout": "200ms",
        "master.volumeSizeLimitMB": 64,
        "volume.max": 1000,
        "volume.minFreeSpace": 0,
        "s3.port.iceberg": 0,
        "s3.config": "s3.json",
        "s3.localSocket": "s3.sock",
        "filer.localSocket": "filer.sock",
    }
    command = [WEED, "server", "-s3", *(f"-{name}={value}" for name, value in options.items())]
    log = folder / "log.txt"
    with (
        log.open("w") as output,
        subprocess.Popen(command, cwd=folder, stdout=output, stderr=output) as server,
    ):

        def is_listening():
            assert server.poll() is None, log.read_text()
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", ports["s3.port"])) == 0

        try:
            wait_for(is_listening)
            address = f"http://127.0.0.1:{ports['s3.port']}"
            keys = {"key": ACCESS_KEY, "secret": SECRET_KEY}
            # A new server lets a write or two through, and then stalls them for about 15 seconds.
            # A write that the client gave up on would still land, in the middle of some test.
            options = {"use_listings_cache": False, "config_kwargs": {"read_timeout": 120}}
            client = s3fs.S3FileSystem(endpoint_url=address, **options, **keys)
            client.mkdir(BUCKET)
            client.pipe({f"{BUCKET}/warm-up/{number}": b"x" for number in range(20)}, batch_size=1)
            yield ports["s3.port"], client
        finally:
            server.kill()


class Relay(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), _Connection)
        self.upstream = ("127.0.0.1", port)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.requests = []
        """Those that were passed on, such as `GET /bucket/key`."""
        self.drops = lambda request: False
        self.denies = lambda request: False
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def keys(self, method):
        """The objects that were asked for in this way since the last call, in that order."""
        found = [re.fullmatch(rf"{method} /[^/?]+/(.+)", request) for request in self.requests]
        self.requests.clear()
        return [match[1] for match in found if match]


class _Connection(socketserver.BaseRequestHandler):
    def handle(self):
        relay, client = self.server, self.request
        with suppress(ConnectionError), socket.create_connection(relay.upstream) as upstream:
            for side in (client, upstream):
                side.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := (ready := select.select([client, upstream], [], [])[0][0]).recv(1 << 16):
                if ready is client and (found := _REQUEST.match(data)):
                    request = unquote(b" ".join(found.groups()))
                    if relay.drops(request):
                        return
                    relay.requests.append(request)
                    if relay.denies(request):
                        # Unsigned, it is refused by the server itself.
                        data = re.sub(rb"(?i)authorization: .*\r\n", b"", data)
                (upstream if ready is client else client).sendall(data)
