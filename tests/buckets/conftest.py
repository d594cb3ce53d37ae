import glob
import os
from dataclasses import dataclass

import pytest

from tests.buckets.server import ACCESS_KEY, BUCKET, SECRET_KEY, WEED, Relay, seaweedfs
from tests.support import as_bytes, wait_for


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    if not WEED.exists():
        pytest.skip("`make .venv-seaweedfs/.installed` installs the S3 server")
    with seaweedfs(tmp_path_factory.mktemp("seaweedfs")) as running:
        yield running


@pytest.fixture
def relay(server, monkeypatch):
    """laptime's way to the server. Nothing of the user's own AWS set-up is in reach."""
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    with Relay(server[0]) as relay:
        for name, value in {
            "AWS_ENDPOINT_URL": relay.url,
            "AWS_ACCESS_KEY_ID": ACCESS_KEY,
            "AWS_SECRET_ACCESS_KEY": SECRET_KEY,
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_CONFIG_FILE": os.devnull,
            "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
            "BOTO_CONFIG": os.devnull,
        }.items():
            monkeypatch.setenv(name, value)
        yield relay
        relay.shutdown()


@dataclass
class StoredFiles:
    client: object
    url: str

    def put(self, files):
        self.client.pipe({f"{self.url}/{key}": as_bytes(body) for key, body in files.items()})

    def get(self, key):
        return self.client.cat_file(f"{self.url}/{key}")

    def keys(self, folder=""):
        paths = self.client.find(f"{self.url}/{folder}")
        return sorted(f"s3://{path}".removeprefix(f"{self.url}/{folder}") for path in paths)


@pytest.fixture
def bucket(server, relay):
    """An empty bucket, as someone other than laptime sees it."""
    _, client = server

    def is_emptied():
        if paths := client.find(BUCKET):
            client.rm([glob.escape(path) for path in paths])
        return not paths

    wait_for(is_emptied)
    return StoredFiles(client, BUCKET)
