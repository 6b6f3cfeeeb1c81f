// Two roles of your own: one from Markdown with a chat model for a mind, and one from an object with a function.
import { basename } from "node:path";
import { AIMessage } from "@langchain/core/messages";
import { defineRole, readRole, spawn } from "xiyou";
import { ScriptedModel } from "./scripted-model.ts";

const paths: string[] = ["src/shop/orders.py"];

const reviewer = await readRole(new URL("reviewer.md", import.meta.url));
const calls = [
  { id: "1", name: "read_file", args: { path: "src/shop/orders.py" } },
  { id: "2", name: "write_file", args: { path: "src/shop/orders.py", text: "" } },
  { id: "3", name: "write_file", args: { path: "{work}/review.md", text: "parse_line is nested three deep.\n" } },
];
const model = new ScriptedModel((messages) =>
  messages.at(-1)?.type === "tool" ? "One finding." : new AIMessage({ content: "", tool_calls: calls }),
);
const review = spawn(reviewer, { task: "Review this module.", paths, model });
for await (const event of review) if (event.type === "refusal") console.log(event.reason);
console.log(`reviewer wrote ${(await review).files.map((file) => basename(file)).join()}`);

const counter = defineRole({
  name: "counter",
  prompt: "You count functions.",
  read: ["{original}/**"],
  exec: ["command"],
  calls: ["run_command"],
});
const { summary } = await spawn(counter, {
  task: "Count the functions that parse.",
  paths,
  mind: async ({ files, tools }) => (await tools.runCommand(["grep", "-c", "^def parse_line", ...files])).stdout.trim(),
});
console.log(`counter found ${summary}`);
