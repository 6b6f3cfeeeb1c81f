// Draw the graph, then stream its nodes and xiyou's events.
import { createRefactorGraph, type RunEvent } from "xiyou";

const graph = createRefactorGraph({ budget: "500ms" });
console.log((await graph.getGraphAsync()).drawMermaid({ withStyles: false }));

const input = { paths: ["src/shop/orders.py"], only: ["has_free_item"] };
for await (const [mode, chunk] of await graph.stream(input, { streamMode: ["updates", "custom"] })) {
  if (mode === "updates") console.log(`node ${Object.keys(chunk).join()}`);
  const event = chunk as RunEvent;
  if (mode === "custom" && event.type === "end") console.log(`event end: ${event.status}`);
}
