"""KRAWL_WEBHOOK_SECRET=whsec_... fastapi run fastapi_app.py"""

import os

from fastapi import FastAPI, HTTPException, Request
from krawl import SignatureError, verify_webhook

app = FastAPI()
secret = os.environ["KRAWL_WEBHOOK_SECRET"]


@app.post("/krawl", status_code=204)
async def receive(request: Request) -> None:
    try:
        event = verify_webhook(await request.body(), request.headers.get("X-Krawl-Signature"), secret)
    except SignatureError as error:
        raise HTTPException(401, str(error)) from error
    print(event["event"], event["event_id"])
