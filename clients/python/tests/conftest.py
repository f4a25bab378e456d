import os
import queue
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from krawl import Krawl

KEY = "a-long-enough-secret-key"
FERRY = "# Ferry\n\nThe ferry to Skye leaves at 9:15 from pier 4.\n\nA ferry ticket costs $12 for an adult.\n"


@pytest.fixture
def server(tmp_path):
    """The URL of a new server: the binary that KRAWL_BINARY names."""
    docs = tmp_path / "docs"
    docs.mkdir()
    (docs / "ferry.md").write_text(FERRY)
    flags = ["--addr=127.0.0.1:0", "--models=off", "--browser=off", "--rate-limit=0", "--webhook-allow=127.0.0.0/8"]
    command = [os.environ["KRAWL_BINARY"], "serve", "--db", tmp_path / "db", "--docs", docs, "--api-key", KEY, *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        yield process.stdout.readline().split("listening on ")[1].strip()
        process.kill()


@pytest.fixture
def krawl(server):
    with Krawl(server, KEY) as client:
        yield client


@pytest.fixture
def delivery(krawl):
    """The body, signature and secret of a task's webhook."""
    received = queue.Queue()

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self):
            received.put((self.rfile.read(int(self.headers["Content-Length"])), self.headers["X-Krawl-Signature"]))
            self.send_response(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Receiver) as receiver:
        threading.Thread(target=receiver.handle_request, daemon=True).start()
        task = krawl.submit("When does the ferry leave? ñ", webhook_url=f"http://127.0.0.1:{receiver.server_port}/")
        return *received.get(timeout=30), task["webhook_secret"]
