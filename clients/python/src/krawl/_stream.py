"""Server-sent events, as Krawl writes them."""

import json
from collections.abc import Iterator
from typing import cast

import httpx

from ._call import segment
from ._retry import Backoff
from .types import StreamEvent


class EventReader:
    """Decodes a task's events, and remembers where to resume. It splits bytes, since text has more line ends."""

    def __init__(self, task_id: str, after: int, retries: int) -> None:
        self.path = f"/tasks/{segment(task_id)}/events"
        self.after = after
        self.backoff = Backoff(retries)
        self.done = False
        self.pending = b""

    def connect(self) -> dict[str, str]:
        """Forget a cut-off event, and return the headers of the next connection."""
        self.pending = b""
        return {"Last-Event-ID": str(self.after)}

    def feed(self, chunk: bytes) -> Iterator[StreamEvent]:
        *blocks, self.pending = (self.pending + chunk).split(b"\n\n")
        for block in blocks:
            self.backoff.failures = 0
            fields = dict(line.partition(b": ")[::2] for line in block.split(b"\n"))
            if b"event" not in fields:
                continue  # a comment, which keeps the connection open
            name = fields[b"event"].decode()
            self.after = int(fields[b"id"])
            self.done = name == "done"
            yield cast(StreamEvent, {"event": name, "id": self.after, "data": json.loads(fields[b"data"])})

    def check_done(self) -> None:
        if not self.done:
            raise httpx.RemoteProtocolError("the stream ended before its task did")
