import express from "express";
import { verifyWebhook } from "krawl";

export const app = express();
const secret = process.env.KRAWL_WEBHOOK_SECRET ?? "";

// The signature covers the raw body, so this route must not parse JSON first.
app.post("/krawl", express.raw({ type: "*/*", limit: "1mb" }), async (request, response) => {
  const event = await verifyWebhook(request.body, request.get("X-Krawl-Signature"), secret).catch(console.warn);
  response.sendStatus(event ? 204 : 401);
  if (event) {
    console.log(event.event, event.event_id);
  }
});
