import createClient, { type Client } from "openapi-fetch";
import { TaskError } from "./errors.js";
import { Backoff, type Fetch, withRetries } from "./retry.js";
import type { AcceptedTask, paths, ResearchRequest, Result, StreamEvent, Task, UploadedFile } from "./schema.js";
import { readEvents } from "./stream.js";

const LONGEST_WAIT_SECONDS = 25;

export interface KrawlOptions {
  /** http://127.0.0.1:8080 by default. */
  server?: string;
  apiKey?: string;
  /** How many more tries a call may take after a rate limit, an outage or a lost connection: 5 by default. */
  retries?: number;
  fetch?: Fetch;
}

export interface CallOptions {
  /** Stops the call. A task goes on. */
  signal?: AbortSignal;
}

export interface ResearchOptions extends Omit<ResearchRequest, "query">, CallOptions {
  /** Up to 20 files, which alone are read. */
  files?: File[];
  /** Makes the call safe to repeat across your own restarts. */
  idempotencyKey?: string;
}

/** Which page of a list to fetch. Every list but that of collections takes before. */
interface PageQuery {
  limit: number;
  before?: string;
  offset?: number;
}

/** One account's client of one server. */
export class Krawl {
  /** Every route, typed: api.GET("/tasks/{id}", { params: { path: { id } } }). A refusal is thrown as a KrawlError. */
  readonly api: Client<paths>;
  readonly #retries: number;

  constructor({ server = "http://127.0.0.1:8080", apiKey, retries = 5, fetch: send }: KrawlOptions = {}) {
    const key = apiKey?.trim() ?? "";
    if (/[^ -~]/.test(key)) {
      throw new RangeError("the API key has a character that no key has"); // fetch's own error would quote it
    }
    this.#retries = retries;
    this.api = createClient<paths>({
      baseUrl: server,
      headers: key ? { Authorization: `Bearer ${key}` } : {},
      redirect: "manual", // a redirect would turn a POST into a GET, which would pass for a success
      fetch: withRetries(send ?? ((request) => fetch(request)), retries),
    });
    this.api.use({ onRequest: ({ params }) => Object.values(params.path ?? {}).forEach(checkSegment) });
  }

  /**
   * Asks a question, and waits for its result. A task that has none throws a TaskError.
   * For a follow-up, give a result's task_id as session_id.
   */
  async research(query: string, options: ResearchOptions = {}): Promise<Result> {
    const { signal } = options;
    const accepted = await this.submit(query, options);
    const task = await this.wait(accepted.id, { signal });
    if (task.result_id === null) {
      throw new TaskError(task);
    }
    return dataOf(this.api.GET("/results/{id}", { params: { path: { id: task.result_id } }, signal }));
  }

  /** Asks a question, and returns its task at once. */
  submit(query: string, { files, idempotencyKey, signal, ...options }: ResearchOptions = {}): Promise<AcceptedTask> {
    const request = { query, ...options };
    const init = { params: { header: { "Idempotency-Key": idempotencyKey } }, signal };
    if (!files?.length) {
      return dataOf(this.api.POST("/research/async", { ...init, body: request }));
    }
    const bodySerializer = (): FormData => formOf(request, files);
    return dataOf(this.api.POST("/research/upload", { ...init, body: { query, files: [] }, bodySerializer }));
  }

  /** Returns a task, or a lookout's run, once it has ended in any way. */
  async wait(id: string, { signal }: CallOptions = {}): Promise<Task> {
    const params = { path: { id }, query: { wait: LONGEST_WAIT_SECONDS } };
    for (;;) {
      const task = await dataOf(this.api.GET("/tasks/{id}", { params, signal }));
      if (task.status !== "queued" && task.status !== "running") {
        return task;
      }
    }
  }

  /** Yields a task's events up to done, each once. A lost connection resumes where it broke. */
  async *stream(id: string, { after = 0, signal }: CallOptions & { after?: number } = {}): AsyncGenerator<StreamEvent> {
    const backoff = new Backoff(this.#retries, signal);
    for (;;) {
      const params = { path: { id }, header: { "Last-Event-ID": after } };
      const body = await dataOf(this.api.GET("/tasks/{id}/events", { params, signal, parseAs: "stream" }));
      try {
        for await (const event of body ? readEvents(body) : []) {
          backoff.failures = 0;
          if (event) {
            after = event.id;
            yield event;
          }
          if (event?.event === "done") {
            return;
          }
        }
        throw new TypeError("the stream ended before its task did");
      } catch (error) {
        await backoff.after(error);
      }
    }
  }

  /** Yields the items of every page: paginate((query) => krawl.api.GET("/tasks", { params: { query } })). */
  async *paginate<Item extends object>(
    list: (query: PageQuery) => Promise<{ data?: { items: Item[]; has_more: boolean } }>,
  ): AsyncGenerator<Item> {
    const query: PageQuery = { limit: 200 };
    for (;;) {
      const page = await dataOf(list({ ...query }));
      yield* page.items;
      const last = page.items.at(-1);
      if (!page.has_more || !last) {
        return;
      }
      if ("id" in last) {
        query.before = String(last.id); // so that new items shift nothing
      } else {
        query.offset = (query.offset ?? 0) + page.items.length;
      }
    }
  }

  /** Puts a file in a collection, in place of any that has its path. */
  upload(
    collection: string,
    path: string,
    content: Blob | Uint8Array | string,
    { signal }: CallOptions = {},
  ): Promise<UploadedFile> {
    const params = { path: { name: collection, path } };
    const headers = { "Content-Type": "application/octet-stream" };
    const init = { params, headers, signal, body: "", bodySerializer: (): typeof content => content };
    return dataOf(this.api.PUT("/collections/{name}/files/{path}", init));
  }
}

/** A response always has its data, since a refusal is thrown. */
async function dataOf<Data>(response: Promise<{ data?: Data }>): Promise<Data> {
  return (await response).data as Data;
}

/** Refuses a part of a path that would name another route. */
function checkSegment(value: unknown): void {
  if (value === "" || value === "." || value === "..") {
    throw new RangeError(`"${value}" is not an id, a name or a file's path`);
  }
}

function formOf(request: ResearchRequest, files: File[]): FormData {
  const form = new FormData();
  for (const [name, value] of Object.entries(request)) {
    if (value !== undefined && value !== null) {
      form.append(name, typeof value === "string" ? value : JSON.stringify(value));
    }
  }
  for (const file of files) {
    form.append("files", file);
  }
  return form;
}
