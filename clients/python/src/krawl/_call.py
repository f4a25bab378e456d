"""One call of the API, apart from how it is sent."""

import json
import os
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

import httpx

from ._errors import refusal

# A file on disk, or a name and its content.
File = str | os.PathLike[str] | tuple[str, bytes]

TIMEOUT_SECONDS = 120
LONGEST_WAIT_SECONDS = 25


@dataclass
class Call:
    method: str
    path: str
    returns: Literal["json", "text", "bytes", "nothing"] = "json"
    query: dict[str, str | float | bool | None] = field(default_factory=dict)
    body: Mapping[str, object] | bytes | None = None
    files: Sequence[tuple[str, bytes]] = ()
    idempotency_key: str | None = None

    def __post_init__(self) -> None:
        # Every try has the same key, so that a retry never makes a thing twice.
        if self.method == "POST" and self.idempotency_key is None:
            self.idempotency_key = str(uuid.uuid4())

    def build(self, http: httpx.Client | httpx.AsyncClient) -> httpx.Request:
        params = {name: value for name, value in self.query.items() if value is not None}
        headers = {"Idempotency-Key": self.idempotency_key} if self.idempotency_key else {}
        if isinstance(self.body, bytes):
            return http.build_request(self.method, self.path, params=params, headers=headers, content=self.body)
        if self.files:
            form = {name: form_value(value) for name, value in (self.body or {}).items() if value is not None}
            files = [("files", file) for file in self.files]
            return http.build_request(self.method, self.path, headers=headers, data=form, files=files)
        return http.build_request(self.method, self.path, params=params, headers=headers, json=self.body)

    def read(self, response: httpx.Response) -> Any:
        if not response.is_success:
            raise refusal(response)
        match self.returns:
            case "json":
                return response.json()
            case "text":
                return response.text
            case "bytes":
                return response.content
        return None

    def turn_page(self, items: Sequence[Mapping[str, Any]]) -> None:
        """Ask for what follows items: by id if the list allows it, so that new items shift nothing."""
        if "before" in self.query:
            self.query["before"] = items[-1]["id"]
        else:
            self.query["offset"] = int(self.query["offset"] or 0) + len(items)


def form_value(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def segment(value: str | int) -> str:
    """Escape one part of a path. The parts that would name another route are refused."""
    if value in ("", ".", ".."):
        raise ValueError(f"{value!r} is not an id, a name or a file's path")
    return quote(str(value), safe="")


def load(file: File) -> tuple[str, bytes]:
    if isinstance(file, tuple):
        return file
    path = Path(file)
    return path.name, path.read_bytes()


def research_call(request: Mapping[str, object], files: Sequence[File], idempotency_key: str | None) -> Call:
    path = "/research/upload" if files else "/research/async"
    return Call("POST", path, body=request, files=[load(file) for file in files], idempotency_key=idempotency_key)


def server_url(given: str | None) -> str:
    return given or os.environ.get("KRAWL_SERVER") or "http://127.0.0.1:8080"


def key_header(given: str | None) -> dict[str, str]:
    key = (given or os.environ.get("KRAWL_API_KEY", "")).strip()
    if not (key.isascii() and key.isprintable()):
        raise ValueError("the API key has a character that no key has")  # httpx's own error would quote it
    return {"Authorization": f"Bearer {key}"} if key else {}
