import { SignatureError } from "./errors.js";
import type { WebhookEvent } from "./schema.js";

const TOLERANCE_SECONDS = 300;

/**
 * Returns the event in a raw body, if its X-Krawl-Signature header is right and recent, or throws SignatureError.
 * An event can arrive twice, so deduplicate on its event_id.
 */
export async function verifyWebhook(
  body: string | Uint8Array | ArrayBuffer,
  signature: string | null | undefined,
  secret: string,
  now: Date = new Date(),
): Promise<WebhookEvent> {
  if (!secret) {
    throw new SignatureError("the secret is empty");
  }
  if (typeof body !== "string" && body?.byteLength === undefined) {
    throw new SignatureError("the body must be the raw bytes that were sent, not parsed JSON");
  }
  const pairs = (signature ?? "").split(",").map((part) => part.trim().split("="));
  const timestamp = pairs.find(([name]) => name === "t")?.[1] ?? "";
  if (!/^\d{1,12}$/.test(timestamp)) {
    throw new SignatureError("the signature header is not of the form t=<seconds>,v1=<hex>");
  }
  const content = new Blob([typeof body === "string" ? body : new Uint8Array(body)]);
  const signed = await new Blob([`${timestamp}.`, content]).arrayBuffer();
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", new TextEncoder().encode(secret), algorithm, false, ["verify"]);
  const checks = pairs
    .filter(([name, hex = ""]) => name === "v1" && /^[0-9a-f]{64}$/.test(hex))
    .map(([, hex = ""]) => crypto.subtle.verify("HMAC", key, fromHex(hex), signed));
  if (!(await Promise.all(checks)).includes(true)) {
    throw new SignatureError("no signature matches the body and the secret");
  }
  if (Math.abs(now.getTime() / 1000 - Number(timestamp)) > TOLERANCE_SECONDS) {
    throw new SignatureError("the signature's time is more than 300 seconds from the clock");
  }
  return JSON.parse(await content.text());
}

function fromHex(hex: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(hex.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));
}
