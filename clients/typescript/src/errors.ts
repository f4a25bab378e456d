import type { FieldError, Problem, Task } from "./schema.js";

/** A request that the server refused, or a task that ended without a result. */
export class KrawlError extends Error {
  override readonly name: string = "KrawlError";
  /** For programs, such as not_found or no_evidence. */
  readonly code: string;
  /** The cause and the remedy. */
  readonly detail: string;
  /** For invalid input. */
  readonly errors: FieldError[];

  constructor(
    problem: Problem,
    /** The HTTP status, or 0 for a task. */
    readonly status = 0,
    /** The seconds that the server asks its client to wait. */
    readonly retryAfter = 0,
  ) {
    super(`${problem.code || status}: ${problem.detail}`);
    this.code = problem.code;
    this.detail = problem.detail;
    this.errors = problem.errors ?? [];
  }
}

/** A task that failed or was cancelled. */
export class TaskError extends KrawlError {
  override readonly name = "TaskError";

  constructor(readonly task: Task) {
    super({ code: task.error ?? "", detail: task.detail ?? "" });
  }
}

/** A webhook that Krawl did not sign, or signed too long ago. */
export class SignatureError extends Error {
  override readonly name = "SignatureError";
}

export async function refusal(response: Response): Promise<KrawlError> {
  const body: Partial<Problem> | null = await response.json().catch(() => null);
  const notKrawl = "The answer is from a proxy or another server than Krawl; check the server's address.";
  const problem = { code: "", detail: notKrawl, ...body };
  return new KrawlError(problem, response.status, Number(response.headers.get("Retry-After")) || 0);
}
