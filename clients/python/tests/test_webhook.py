import runpy
import time
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from krawl import SignatureError, verify_webhook


def test_only_a_right_and_recent_signature_passes(delivery):
    body, signature, secret = delivery
    assert verify_webhook(body, signature, secret)["event"] == "completed"
    assert verify_webhook(body, signature + ",v1=00", secret)["query"].endswith("ñ")
    for arguments in [
        (body + b" ", signature, secret),
        (body, signature, secret + "x"),
        (body, signature, ""),
        (body, None, secret),
        (body, "t=²,v1=é", secret),
        (body, "t=1,v1=é", secret),
    ]:
        with pytest.raises(SignatureError):
            verify_webhook(*arguments)
    for now in (time.time() + 400, time.time() - 400):
        with pytest.raises(SignatureError, match="300 seconds"):
            verify_webhook(body, signature, secret, now=now)


def test_the_fastapi_example(delivery, monkeypatch):
    body, signature, secret = delivery
    monkeypatch.setenv("KRAWL_WEBHOOK_SECRET", secret)
    app = TestClient(runpy.run_path(Path(__file__).parents[1] / "examples" / "fastapi_app.py")["app"])
    assert app.post("/krawl", content=body, headers={"X-Krawl-Signature": signature}).status_code == 204
    assert app.post("/krawl", content=body).status_code == 401
