"""When to try again, and when to stop waiting."""

import math
import random
import time

import httpx

from ._call import LONGEST_WAIT_SECONDS
from ._errors import KrawlError

FIRST_BACKOFF_SECONDS = 0.25
LONGEST_BACKOFF_SECONDS = 60


class Backoff:
    """Counts the failed tries of one call."""

    def __init__(self, retries: int) -> None:
        self.retries = retries
        self.failures = 0

    def after(self, error: KrawlError | httpx.TransportError) -> float:
        """Return the seconds to wait before the next try, or raise error if there is to be none."""
        if self.failures >= self.retries or not is_temporary(error):
            raise error
        backoff = min(FIRST_BACKOFF_SECONDS * 2.0**self.failures, LONGEST_BACKOFF_SECONDS)
        self.failures += 1
        asked = error.retry_after if isinstance(error, KrawlError) else 0
        return max(backoff, asked) + random.uniform(0, backoff / 2)


def is_temporary(error: KrawlError | httpx.TransportError) -> bool:
    if not isinstance(error, KrawlError):
        return not isinstance(error, httpx.UnsupportedProtocol | httpx.LocalProtocolError)
    if error.retry_after > LONGEST_BACKOFF_SECONDS:
        return False
    if error.status == 429:
        # A proxy's 429 has no code. Krawl's other codes, such as quota_exceeded, last longer than a call can wait.
        return error.code in ("rate_limited", "")
    return error.status in (502, 503, 504)


class Deadline:
    """How long a caller will wait for a task."""

    def __init__(self, task_id: str, timeout: float | None) -> None:
        self.task_id = task_id
        self.end = math.inf if timeout is None else time.monotonic() + timeout

    def next_wait(self) -> int:
        """Return the seconds for which the server may hold the next request."""
        return max(0, math.ceil(min(self.end - time.monotonic(), LONGEST_WAIT_SECONDS)))

    def check(self) -> None:
        if time.monotonic() >= self.end:
            raise TimeoutError(f"task {self.task_id} has not ended; it goes on, and wait() can take it up again")
