// Your own chat model as Wukong. Its change is delivered only if the tests find no difference.
import { readFile } from "node:fs/promises";
import { createRefactorGraph } from "xiyou";
import { ScriptedModel } from "./scripted-model.ts";

const rewritten: string = `def has_free_item(items):
    return any(line["price"] == 0 for line in items)`;
const model = new ScriptedModel(() => `\`\`\`python\n${rewritten}\n\`\`\``);

const { status, folder } = await createRefactorGraph({ model }).invoke({
  paths: ["src/shop/orders.py"],
  only: ["has_free_item"],
  rules: ["call each of the items a line"],
  budget: "1s",
});
console.log(status, await readFile(`${folder}/changes.patch`, "utf8"));
