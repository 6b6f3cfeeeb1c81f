import { remembered } from "../../../run/remember.ts";
import type { Node, Source } from "../../syntax/tree.ts";
import { findAll } from "../../syntax/walk.ts";

/** Calls that take a function's text, most of them to send it to a browser or a database. */
const SENDERS =
  /^(evaluate(Handle|All|OnNewDocument)?|\$\$?eval|waitForFunction|addInitScript|execute(Async)?Script|mapReduce|String)$/;

/** The functions whose text is taken, somewhere in `file`, to run where nothing else of it exists. */
export function shippedFunctions({ root }: Source, file: Source): Node[] {
  const names = shippedNames(file);
  return findAll(root, "function").filter(({ name, parent }) => names.has(name.name) || isShipped(parent));
}

const shippedNames = remembered(
  ({ root }: Source): Set<string> =>
    new Set(findAll(root, "name").flatMap((each) => (isShipped(each) ? each.name : []))),
);

function isShipped(value: Node | undefined): boolean {
  const parent = value?.parent;
  switch (parent?.kind) {
    case "group":
      return isShipped(parent);
    case "member":
      return parent.name === "toString";
    case "call": {
      // A function of the file's own may be called `evaluate` too.
      const { callee } = parent;
      const isSender = callee.kind === "member" || (callee.kind === "name" && callee.name === "String");
      return callee !== value && isSender && SENDERS.test(callee.name);
    }
    case "literal":
      return true;
    default:
      return parent?.kind === "expression" && parent.operator === "+" && parent.type === "str";
  }
}
