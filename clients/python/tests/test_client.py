import asyncio
import io
import zipfile

import httpx
import pytest
from conftest import KEY
from krawl import AsyncKrawl, Krawl, KrawlError, TaskError

QUESTION = "When does the ferry leave?"


def test_research_follow_up_and_export(krawl):
    result = krawl.research(QUESTION, mode="quick")
    assert "9:15" in result["claims"][0]["text"]
    follow_up = krawl.research("What does a ticket cost?", session_id=result["task_id"])
    assert "$12" in follow_up["claims"][0]["text"]
    assert krawl.get_result_markdown(result["id"]) == result["markdown"]
    assert "report.md" in zipfile.ZipFile(io.BytesIO(krawl.get_result_zip(result["id"]))).namelist()


def test_errors_name_their_cause(krawl, server):
    with pytest.raises(TaskError) as failed:
        krawl.research("Zyzzyva quux?")
    assert failed.value.code == "no_evidence"
    with pytest.raises(KrawlError) as refused:
        krawl.research(" ")
    assert refused.value.status == 422
    assert "query" in refused.value.errors[0]["location"]
    with pytest.raises(KrawlError, match="Invalid or missing API key"):
        Krawl(server, "wrong").list_tasks()


def test_uploads(krawl, tmp_path):
    file = tmp_path / "café #1?.txt"
    file.write_text("The lighthouse was built in 1887 by the harbour board.")
    krawl.create_collection({"name": "coast"})
    uploaded = krawl.upload("coast", file, path="notes/" + file.name)
    assert krawl.get_file("coast", uploaded["path"]) == file.read_bytes()
    assert "1887" in krawl.research("When was the lighthouse built?", sources=["docs:coast"])["markdown"]
    with pytest.raises(ValueError, match="not an id"):
        krawl.delete_file("coast", "..")
    assert krawl.delete_file("coast", uploaded["path"]) is None

    result = krawl.research("When was the lighthouse built?", files=[file], metadata={"n": 1}, depth=5)
    assert "1887" in result["markdown"]
    assert krawl.get_task(result["task_id"])["metadata"] == {"n": 1}


def test_paging_gives_each_item_once_while_the_list_grows(krawl):
    for _ in range(3):
        krawl.start_batch({"items": [{"query": QUESTION}] * 70})
    seen = []
    for task in krawl.iter_tasks():
        if not seen:
            krawl.submit(QUESTION)
        seen.append(task["id"])
    assert len(seen) == len(set(seen)) == 210
    assert [collection["name"] for collection in krawl.iter_collections()] == ["docs"]


def test_a_patch_can_send_null(krawl):
    lookout = krawl.create_lookout({"query": QUESTION, "schedule": "daily", "depth": 5})
    assert krawl.update_lookout(lookout["id"], {"depth": None})["depth"] is None


class LosesTheFirstAnswer(httpx.HTTPTransport):
    lost = False

    def handle_request(self, request):
        response = super().handle_request(request)
        if self.lost:
            return response
        self.lost = True
        response.close()
        raise httpx.ReadError("lost")


@pytest.mark.parametrize("files", [[], [("ferry.txt", b"The ferry leaves at noon.")]])
def test_a_retry_makes_one_task(krawl, server, files):
    task = Krawl(server, KEY, transport=LosesTheFirstAnswer()).submit(QUESTION, files=files)
    assert [each["id"] for each in krawl.iter_tasks()] == [task["id"]]


class CutsEachStream(httpx.HTTPTransport):
    """Ends each stream in the middle of its third event."""

    def handle_request(self, request):
        blocks = super().handle_request(request).read().split(b"\n\n")
        return httpx.Response(200, content=b"\n\n".join([*blocks[:2], b"".join(blocks[2:3])[:12]]))


def test_a_stream_resumes(krawl, server):
    task = krawl.submit(QUESTION + " \x85")
    whole = list(krawl.stream(task["id"]))
    assert [event["event"] for event in whole[-2:]] == ["result", "done"]
    assert list(Krawl(server, KEY, retries=1, transport=CutsEachStream()).stream(task["id"])) == whole
    assert list(krawl.stream(task["id"], after=2)) == whole[2:]
    with pytest.raises(KrawlError, match="not_found"):
        list(krawl.stream("unknown"))


def test_the_async_client(server):
    async def use():
        async with AsyncKrawl(server, KEY) as krawl:
            results = await asyncio.gather(krawl.research(QUESTION), krawl.research(QUESTION))
            assert all("9:15" in result["markdown"] for result in results)
            assert len([task async for task in krawl.iter_tasks(status="completed")]) == 2
            assert [event["event"] async for event in krawl.stream(results[0]["task_id"])][-1] == "done"

    asyncio.run(use())
