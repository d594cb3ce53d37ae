"""The explorer in real Chromium."""

import threading
from contextlib import ExitStack, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.explorer.visitor import Visitor


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def _served(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def visit(browser):
    """Opens a page. The test fails if it logs anything, or asks for anything outside its folder."""
    context = browser.new_context()
    context.set_default_timeout(20_000)
    visitors = []

    def visit(path, link="", over="file"):
        url = path.as_uri()
        if over == "http":
            # Below the server's root, as in a bucket.
            root = servers.enter_context(_served(path.parents[1]))
            url = f"{root}/{path.parent.name}/{path.name}"
        visitors.append(Visitor(context.new_page(), url))
        return visitors[-1].go(link)

    with ExitStack() as servers:
        yield visit
        context.close()
    assert [trouble for visitor in visitors for trouble in visitor.trouble] == []


@pytest.fixture(params=["file", "http"])
def over(request):
    return request.param


@pytest.fixture
def index(full_demo):
    return full_demo.report / "index.html"
