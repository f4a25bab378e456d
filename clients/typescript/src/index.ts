export { type CallOptions, Krawl, type KrawlOptions, type ResearchOptions } from "./client.js";
export { KrawlError, SignatureError, TaskError } from "./errors.js";
export type * from "./schema.js";
export { verifyWebhook } from "./webhook.js";
