"""A receiver of Krawl's webhooks: it verifies, deduplicates and answers at once.

KRAWL_WEBHOOK_SECRET=whsec_... PORT=9000 python3 examples/python/receiver.py
"""

import hashlib
import hmac
import json
import os
import queue
import sys
import threading
import time
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import TypedDict

SECRET = os.environ.get("KRAWL_WEBHOOK_SECRET", "")
TOLERANCE_SECONDS = 300
MAX_BODY = 1 << 20


class Event(TypedDict):
    """The fields that every event has."""

    event: str
    event_id: str
    timestamp: str


# In production, let a table with a unique event_id be all of these.
seen: set[str] = set()
seen_lock = threading.Lock()
work: queue.Queue[Event] = queue.Queue()


def verify(body: bytes, header: str, secret: str, now: float) -> bool:
    """Say whether any v1 of the header signs the raw body, within five minutes."""
    pairs = [part.partition("=") for part in header.split(",")]
    t = next((value for key, _, value in pairs if key == "t"), "")
    if not t.isdecimal() or len(t) > 12 or abs(now - int(t)) > TOLERANCE_SECONDS:
        return False
    mac = hmac.new(secret.encode(), f"{t}.".encode() + body, hashlib.sha256)
    want = mac.hexdigest().encode()
    return any(hmac.compare_digest(v.encode(), want) for k, _, v in pairs if k == "v1")


class Receiver(BaseHTTPRequestHandler):
    timeout = 10

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        body = (
            self.rfile.read(min(int(length), MAX_BODY)) if length.isdecimal() else b""
        )
        status = HTTPStatus.UNAUTHORIZED
        if verify(body, self.headers.get("X-Krawl-Signature", ""), SECRET, time.time()):
            event: Event = json.loads(body)
            with seen_lock:
                if event["event_id"] not in seen:
                    seen.add(event["event_id"])
                    work.put(event)
            status = HTTPStatus.NO_CONTENT
        self.send_response(status)
        self.end_headers()


def main() -> None:
    if not SECRET:
        sys.exit("set KRAWL_WEBHOOK_SECRET to the endpoint's secret")
    port = int(os.environ.get("PORT", "9000"))
    server = ThreadingHTTPServer(("127.0.0.1", port), Receiver)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print(f"listening on http://127.0.0.1:{server.server_port}", flush=True)
    while True:
        event = work.get()  # slow work belongs here, after the answer
        print(event["event"], event["event_id"], flush=True)


if __name__ == "__main__":
    main()
