import { KrawlError, refusal } from "./errors.js";

const FIRST_BACKOFF_MS = 250;
const LONGEST_BACKOFF_MS = 60_000;

export type Fetch = (request: Request) => Promise<Response>;

/** Counts the failed tries of one call. */
export class Backoff {
  failures = 0;

  constructor(
    private readonly retries: number,
    private readonly signal?: AbortSignal,
  ) {}

  /** Waits until the next try is due, or throws error if there is to be none. */
  async after(error: unknown): Promise<void> {
    this.signal?.throwIfAborted();
    if (this.failures >= this.retries || !isTemporary(error)) {
      throw error;
    }
    const backoff = Math.min(FIRST_BACKOFF_MS * 2 ** this.failures, LONGEST_BACKOFF_MS);
    this.failures++;
    const asked = error instanceof KrawlError ? error.retryAfter * 1000 : 0;
    await sleep(Math.max(backoff, asked) + (Math.random() * backoff) / 2, this.signal);
    this.signal?.throwIfAborted();
  }
}

function isTemporary(error: unknown): boolean {
  if (!(error instanceof KrawlError)) {
    return error instanceof TypeError; // which is how fetch reports a failed connection
  }
  if (error.retryAfter * 1000 > LONGEST_BACKOFF_MS) {
    return false;
  }
  if (error.status === 429) {
    // A proxy's 429 has no code. Krawl's other codes, such as quota_exceeded, last longer than a call can wait.
    return error.code === "rate_limited" || error.code === "";
  }
  return [502, 503, 504].includes(error.status);
}

/** Resolves after ms, or as soon as signal aborts. */
function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(wake, ms);
    signal?.addEventListener("abort", wake);
    function wake(): void {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    }
  });
}

/** Returns a fetch that throws refusals, and retries. Every try has one key, so none makes a thing twice. */
export function withRetries(send: Fetch, retries: number): Fetch {
  return async (request) => {
    if (request.method === "POST" && !request.headers.has("Idempotency-Key")) {
      request.headers.set("Idempotency-Key", crypto.randomUUID());
    }
    const body = request.body && (await request.blob());
    const backoff = new Backoff(retries, request.signal);
    for (;;) {
      try {
        const response = await send(new Request(request, { body }));
        if (!response.ok) {
          throw await refusal(response);
        }
        const isStream = response.headers.get("Content-Type") === "text/event-stream";
        if (isStream || response.status === 204) {
          return response;
        }
        return new Response(await response.blob(), response); // so that a body cut short is retried too
      } catch (error) {
        await backoff.after(error);
      }
    }
  };
}
