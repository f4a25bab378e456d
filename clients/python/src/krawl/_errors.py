"""What the client raises. A server that cannot be reached raises httpx.TransportError."""

import httpx

from .types import FieldError, Task


class KrawlError(Exception):
    """A request that the server refused, or a task that ended without a result."""

    def __init__(self, code: str, detail: str, status: int = 0, errors: list[FieldError] | None = None) -> None:
        super().__init__(f"{code or status}: {detail}")
        self.code = code
        self.detail = detail
        self.status = status
        self.errors = errors or []
        self.retry_after = 0.0


class TaskError(KrawlError):
    """A task that failed or was cancelled. Its code is one such as no_evidence."""

    def __init__(self, task: Task) -> None:
        super().__init__(task["error"] or "", task["detail"] or "")
        self.task = task


class SignatureError(ValueError):
    """A webhook that Krawl did not sign, or signed too long ago."""


def refusal(response: httpx.Response) -> KrawlError:
    """Return the error of a response whose body has been read."""
    try:
        problem = response.json()
        error = KrawlError(problem["code"], problem["detail"], response.status_code, problem.get("errors"))
    except (ValueError, KeyError, TypeError):
        detail = f"{response.reason_phrase}, from a proxy or another server than Krawl; check the server's address"
        error = KrawlError("", detail, response.status_code)
    seconds = response.headers.get("Retry-After", "")
    if seconds.isascii() and seconds.isdecimal():
        error.retry_after = float(seconds)
    return error
