// Pause a thread before its first batch, and finish it with another graph on the same checkpointer.
import { MemorySaver } from "@langchain/langgraph";
import { createRefactorGraph } from "xiyou";

const checkpointer = new MemorySaver();
const thread = { configurable: { thread_id: "orders" } };

const first = createRefactorGraph({ checkpointer });
const input = { paths: ["src/shop/orders.py"], only: ["has_free_item"], budget: "500ms" };
await first.invoke(input, { ...thread, interruptBefore: ["batch"] });
console.log(`paused before ${(await first.getState(thread)).next.join()}`);

const { status } = await createRefactorGraph({ checkpointer }).invoke(null, thread);
console.log(`resumed: ${status}`);
