"""The receiver's side."""

import hashlib
import hmac
import json
import time
from typing import cast

from ._errors import SignatureError
from .types import WebhookEvent

TOLERANCE_SECONDS = 300


def verify_webhook(body: bytes, signature: str | None, secret: str, *, now: float | None = None) -> WebhookEvent:
    """Return the event in a raw body, if its X-Krawl-Signature header is right and recent, or raise SignatureError.

    An event can arrive twice, so deduplicate on its event_id.
    """
    if not secret:
        raise SignatureError("the secret is empty")
    pairs = [part.strip().partition("=") for part in (signature or "").split(",")]
    timestamp = next((value for key, _, value in pairs if key == "t"), "")
    if not (timestamp.isascii() and timestamp.isdecimal() and len(timestamp) <= 12):
        raise SignatureError("the signature header is not of the form t=<seconds>,v1=<hex>")
    wanted = hmac.new(secret.encode(), f"{timestamp}.".encode() + body, hashlib.sha256).hexdigest()
    given = [value for key, _, value in pairs if key == "v1" and value.isascii()]
    if not any(hmac.compare_digest(value, wanted) for value in given):
        raise SignatureError("no signature matches the body and the secret")
    if abs((time.time() if now is None else now) - int(timestamp)) > TOLERANCE_SECONDS:
        raise SignatureError("the signature's time is more than 300 seconds from the clock")
    return cast(WebhookEvent, json.loads(body))
