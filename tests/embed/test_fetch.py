import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from silly_memory.embed import fetch
from silly_memory.errors import SillyMemoryError


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(404 if self.path.startswith("/gone") else 200)
        self.end_headers()
        self.wfile.write(self.path.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_the_pinned_revision_is_asked_for(hub, tmp_path):
    fetch.download(str(tmp_path), hub)
    pinned = "/sentence-transformers/all-MiniLM-L6-v2/resolve/1110a243fdf4706b3f48f1d95db1a4f5529b4d41/"
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        name: pinned + name for name in ("model.safetensors", "vocab.txt")
    }


def test_a_failure_names_the_address(hub, tmp_path):
    with pytest.raises(SillyMemoryError, match=r"could not download .*/gone/.*404"):
        fetch.download(str(tmp_path), f"{hub}/gone")
