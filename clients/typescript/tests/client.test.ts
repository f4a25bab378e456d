import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { type TestContext, test } from "node:test";
import { Krawl, SignatureError, verifyWebhook } from "krawl";

const apiKey = "a-long-enough-secret-key";
const question = "When does the ferry leave?";
const ferry = "# Ferry\n\nThe ferry to Skye leaves at 9:15 from pier 4.\n\nA ferry ticket costs $12 for an adult.\n";

/** Starts the binary that KRAWL_BINARY names. */
async function start(t: TestContext) {
  const dir = mkdtempSync(join(tmpdir(), "krawl"));
  mkdirSync(join(dir, "docs"));
  writeFileSync(join(dir, "docs", "ferry.md"), ferry);
  const flags = "--addr 127.0.0.1:0 --models off --browser off --rate-limit 0 --webhook-allow 127.0.0.0/8".split(" ");
  const args = ["serve", "--db", "db", "--docs", "docs", "--api-key", apiKey, ...flags];
  const child = spawn(process.env.KRAWL_BINARY ?? "", args, { cwd: dir, stdio: ["ignore", "pipe", "ignore"] });
  t.after(async () => {
    child.kill("SIGKILL");
    await once(child, "exit");
    rmSync(dir, { recursive: true });
  });
  const server = String(await once(child.stdout, "data")).match(/http:\S+/)?.[0];
  assert.ok(server);
  return { server, krawl: new Krawl({ server, apiKey }) };
}

async function collect<T>(items: AsyncIterable<T>) {
  const all: T[] = [];
  for await (const item of items) {
    all.push(item);
  }
  return all;
}

const allTasks = (krawl: Krawl) => krawl.paginate((query) => krawl.api.GET("/tasks", { params: { query } }));

test("research, a follow-up and an export", async (t) => {
  const { krawl } = await start(t);
  const result = await krawl.research(question, { mode: "quick" });
  assert.match(result.claims[0].text, /9:15/);
  const followUp = await krawl.research("What does a ticket cost?", { session_id: result.task_id });
  assert.match(followUp.claims[0].text, /\$12/);
  const params = { path: { id: result.id } };
  assert.equal((await krawl.api.GET("/results/{id}/markdown", { params, parseAs: "text" })).data, result.markdown);
});

test("errors name their cause", async (t) => {
  const { krawl, server } = await start(t);
  await assert.rejects(krawl.research("Zyzzyva quux?"), { name: "TaskError", code: "no_evidence" });
  await assert.rejects(krawl.research(" "), { name: "KrawlError", status: 422 });
  await assert.rejects(new Krawl({ server, apiKey: "wrong" }).api.GET("/tasks"), /Invalid or missing API key/);
  await assert.rejects(krawl.research(question, { signal: AbortSignal.abort() }), { name: "AbortError" });
  // @ts-expect-error mode has a type
  await assert.rejects(krawl.research(question, { mode: "slow" }), { status: 422 });
});

test("uploads", async (t) => {
  const { krawl } = await start(t);
  const text = "The lighthouse was built in 1887 by the harbour board.";
  await krawl.api.POST("/collections", { body: { name: "coast" } });
  const uploaded = await krawl.upload("coast", "notes/café #1?.txt", new TextEncoder().encode(text));
  assert.equal(uploaded.path, "notes/café #1?.txt");
  assert.match((await krawl.research("When was the lighthouse built?", { sources: ["docs:coast"] })).markdown, /1887/);
  const remove = (path: string) =>
    krawl.api.DELETE("/collections/{name}/files/{path}", { params: { path: { name: "coast", path } } });
  await assert.rejects(remove(".."), RangeError);
  assert.equal((await remove(uploaded.path)).response.status, 204);

  const files = [new File([text], "light.txt")];
  const result = await krawl.research("When was the lighthouse built?", { files, metadata: { n: 1 } });
  assert.match(result.markdown, /1887/);
  assert.deepEqual((await krawl.wait(result.task_id ?? "")).metadata, { n: 1 });
});

test("paging gives each item once while the list grows", async (t) => {
  const { krawl } = await start(t);
  for (let i = 0; i < 3; i++) {
    await krawl.api.POST("/research/batch", { body: { items: Array(70).fill({ query: question }) } });
  }
  const seen: string[] = [];
  for await (const task of allTasks(krawl)) {
    if (seen.length === 0) {
      await krawl.submit(question);
    }
    seen.push(task.id);
  }
  assert.deepEqual([seen.length, new Set(seen).size], [210, 210]);
});

test("a PATCH can send null", async (t) => {
  const { krawl } = await start(t);
  const created = await krawl.api.POST("/lookouts", { body: { query: question, schedule: "daily", depth: 5 } });
  const params = { path: { id: created.data?.id ?? "" } };
  assert.equal((await krawl.api.PATCH("/lookouts/{id}", { params, body: { depth: null } })).data?.depth, null);
});

test("a retry makes one task", async (t) => {
  const { krawl, server } = await start(t);
  let calls = 0;
  const losesEveryOtherAnswer = async (request: Request) => {
    const response = await fetch(request);
    if (calls++ % 2 === 0) {
      throw new TypeError("lost");
    }
    return response;
  };
  const flaky = new Krawl({ server, apiKey, fetch: losesEveryOtherAnswer });
  await flaky.submit(question);
  await flaky.submit(question, { files: [new File([ferry], "ferry.md")] });
  assert.deepEqual([calls, (await collect(allTasks(krawl))).length], [4, 2]);
});

test("a stream resumes", async (t) => {
  const { krawl, server } = await start(t);
  const task = await krawl.submit(`${question} \u0085`);
  const whole = await collect(krawl.stream(task.id));
  assert.match(whole.find((event) => event.event === "result")?.data.markdown ?? "", /9:15/);
  const cutsTheThirdEvent = async (request: Request) => {
    const response = await fetch(request);
    const blocks = (await response.text()).split("\n\n");
    return new Response([...blocks.slice(0, 2), blocks[2]?.slice(0, 12)].join("\n\n"), response);
  };
  const flaky = new Krawl({ server, apiKey, retries: 1, fetch: cutsTheThirdEvent });
  assert.deepEqual(await collect(flaky.stream(task.id)), whole);
  await assert.rejects(collect(krawl.stream("unknown")), { code: "not_found" });
});

test("only a right and recent signature passes, in the Express example too", async (t) => {
  const { krawl } = await start(t);
  const receiver = createServer().listen(0, "127.0.0.1");
  t.after(() => receiver.close());
  await once(receiver, "listening");
  const url = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}/krawl`;
  const arrival = once(receiver, "request");
  const secret = (await krawl.submit(`${question} ñ`, { webhook_url: url })).webhook_secret ?? "";
  const [request, response] = await arrival;
  const body = await buffer(request);
  const signature = request.headers["x-krawl-signature"];
  response.end();

  const event = await verifyWebhook(body, `${signature},v1=00`, secret);
  assert.ok(event.event === "completed" && event.query.endsWith("ñ"));
  assert.deepEqual(await verifyWebhook(body.toString(), signature, secret), event);
  for (const verify of [
    () => verifyWebhook(`${body} `, signature, secret),
    () => verifyWebhook(body, signature, `${secret}x`),
    () => verifyWebhook(body, signature, ""),
    () => verifyWebhook(body, undefined, secret),
    () => verifyWebhook(JSON.parse(body.toString()), signature, secret),
    () => verifyWebhook(body, signature, secret, new Date(Date.now() + 400_000)),
    () => verifyWebhook(body, signature, secret, new Date(Date.now() - 400_000)),
  ]) {
    await assert.rejects(verify, SignatureError);
  }

  process.env.KRAWL_WEBHOOK_SECRET = secret;
  receiver.on("request", (await import("../examples/express.js")).app);
  const post = (header: string) =>
    fetch(url, { method: "POST", body: body.toString(), headers: { "X-Krawl-Signature": header } });
  assert.deepEqual([(await post(signature)).status, (await post("t=1,v1=00")).status], [204, 401]);
});
