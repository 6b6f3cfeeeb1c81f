// The refactor graph as a node of your own. It reads `paths` from your state, and writes `status` and `folder` to it.
import { END, START, StateGraph } from "@langchain/langgraph";
import { createRefactorGraph } from "xiyou";
import * as z from "zod";

const State = z.object({
  ticket: z.string(),
  paths: z.array(z.string()),
  status: z.string(),
  folder: z.string(),
  reply: z.string(),
});

const graph = new StateGraph(State)
  .addNode("triage", ({ ticket }) => ({ paths: ticket.match(/\S+\.py/g) ?? [] }))
  .addNode("refactor", createRefactorGraph({ only: ["has_free_item"], budget: "500ms" }))
  .addNode("answer", ({ status, folder }) => ({ reply: `${status}: see ${folder}/changes.patch` }))
  .addEdge(START, "triage")
  .addEdge("triage", "refactor")
  .addEdge("refactor", "answer")
  .addEdge("answer", END)
  .compile();

console.log((await graph.invoke({ ticket: "Please tidy src/shop/orders.py" })).reply);
