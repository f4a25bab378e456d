"""The client for asyncio. generate.py makes _sync.py from it."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from typing import Any, Self, Unpack

import httpx

from . import types
from ._async_operations import AsyncOperations
from ._call import TIMEOUT_SECONDS, Call, File, key_header, load, research_call, server_url
from ._errors import KrawlError, TaskError, refusal
from ._retry import Backoff, Deadline
from ._stream import EventReader


class AsyncKrawl(AsyncOperations):
    """One account's client of one server: KRAWL_SERVER with KRAWL_API_KEY, unless others are given.

    A call that meets a rate limit, an outage or a lost connection is tried again, up to retries times.
    """

    def __init__(
        self,
        server: str | None = None,
        api_key: str | None = None,
        *,
        retries: int = 5,
        transport: httpx.AsyncBaseTransport | None = None,
    ) -> None:
        self._retries = retries
        self._http = httpx.AsyncClient(
            base_url=server_url(server), headers=key_header(api_key), timeout=TIMEOUT_SECONDS, transport=transport
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        await self._http.aclose()

    async def research(
        self,
        query: str,
        *,
        files: Sequence[File] = (),
        timeout: float | None = None,
        idempotency_key: str | None = None,
        **options: Unpack[types.ResearchOptions],
    ) -> types.Result:
        """Ask a question, and wait for its result. With files, only they are read.

        A task that has no result raises TaskError. For a follow-up, give a result's task_id as session_id.
        """
        accepted = await self.submit(query, files=files, idempotency_key=idempotency_key, **options)
        task = await self.wait(accepted["id"], timeout=timeout)
        if task["result_id"] is None:
            raise TaskError(task)
        return await self.get_result(task["result_id"])

    async def submit(
        self,
        query: str,
        *,
        files: Sequence[File] = (),
        idempotency_key: str | None = None,
        **options: Unpack[types.ResearchOptions],
    ) -> types.AcceptedTask:
        """Ask a question, and return its task at once."""
        task: types.AcceptedTask = await self._send(research_call({"query": query, **options}, files, idempotency_key))
        return task

    async def wait(self, task_id: str, *, timeout: float | None = None) -> types.Task:
        """Return a task, or a lookout's run, once it has ended in any way. Raise TimeoutError after timeout seconds."""
        deadline = Deadline(task_id, timeout)
        while True:
            task = await self.get_task(task_id, wait=deadline.next_wait())
            if task["status"] not in ("queued", "running"):
                return task
            deadline.check()

    async def stream(self, task_id: str, *, after: int = 0) -> AsyncIterator[types.StreamEvent]:
        """Yield a task's events up to done, each once. A lost connection resumes where it broke."""
        reader = EventReader(task_id, after, self._retries)
        while not reader.done:
            try:
                async with self._http.stream("GET", reader.path, headers=reader.connect()) as response:
                    if not response.is_success:
                        await response.aread()
                        raise refusal(response)
                    async for chunk in response.aiter_bytes():
                        for event in reader.feed(chunk):
                            yield event
                reader.check_done()
            except (KrawlError, httpx.TransportError) as error:
                await asyncio.sleep(reader.backoff.after(error))

    async def upload(self, collection: str, file: File, *, path: str | None = None) -> types.UploadedFile:
        """Put a file in a collection, under path or its own name, in place of any that is there."""
        name, content = load(file)
        return await self.put_file(collection, path or name, content)

    async def _send(self, call: Call) -> Any:
        backoff = Backoff(self._retries)
        while True:
            try:
                return call.read(await self._http.send(call.build(self._http)))
            except (KrawlError, httpx.TransportError) as error:
                await asyncio.sleep(backoff.after(error))

    async def _items(self, call: Call) -> AsyncIterator[Any]:
        while True:
            page = await self._send(call)
            for item in page["items"]:
                yield item
            if not page["has_more"] or not page["items"]:
                return
            call.turn_page(page["items"])
