import type { StreamEvent } from "./schema.js";

/** Decodes server-sent events as Krawl writes them. A comment gives null, and a cut-off event nothing. */
export async function* readEvents(body: ReadableStream<BufferSource>): AsyncGenerator<StreamEvent | null> {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let pending = "";
  try {
    for (;;) {
      const chunk = await reader.read();
      if (chunk.done) {
        return;
      }
      const blocks = (pending + chunk.value).split("\n\n");
      pending = blocks.pop() ?? "";
      yield* blocks.map(decode);
    }
  } finally {
    await reader.cancel().catch(() => {}); // it fails if the connection already has
  }
}

function decode(block: string): StreamEvent | null {
  const lines = block.split("\n");
  const field = (name: string): string => lines.find((line) => line.startsWith(name))?.slice(name.length) ?? "";
  if (!field("event: ")) {
    return null;
  }
  return { event: field("event: "), id: Number(field("id: ")), data: JSON.parse(field("data: ")) } as StreamEvent;
}
