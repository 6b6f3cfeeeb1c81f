import { changes } from "../../../languages/syntax/data-flow.ts";
import type { Binding } from "../../../languages/syntax/scopes.ts";
import type { Name, Node } from "../../../languages/syntax/tree.ts";
import { contains, enclosing, textOf } from "../../../languages/syntax/walk.ts";
import type { Site } from "../../rule.ts";
import type { Cut } from "../cut.ts";
import { effectsOf } from "./effects.ts";
import { type Idea, telling } from "./words.ts";

/** Names from the variables that the code hands back. */
export function fromValues(cut: Cut, site: Site): Idea[] {
  const [one, other] = cut.outputs;
  if (!one) return [];
  const [first, second] = [telling(one.name), other && telling(other.name)];
  const main = first ? one : second && other;
  if (!main) return [];
  const isPair = first && second;
  const shared = isPair ? first.filter((word) => second.includes(word)) : [];
  const both = isPair ? [...first, "and", ...second] : [];
  const isShort = isPair && both.join("_").length <= 20;
  const noun = shared.length > 0 ? shared : isShort ? both : ((first ?? second) as string[]);
  // A name that promises a value hides whatever else the code does, unless each way through ends in that value.
  const isThePoint =
    !cut.inputs.includes(main) && cut.exit.jumps.length === 0 && !cut.statements.some(({ kind }) => kind === "loop");
  const effects = effectsOf(cut, site);
  const honesty = effects.length === 0 ? 0.9 : isThePoint ? 0.62 : 0;
  const confidence = honesty * (other && shared.length === 0 ? 0.8 : 1);
  const writes = main.references.filter(
    (name) => changes(name) && cut.statements.some((statement) => contains(statement, name)),
  );
  const isFlag = writes.every((name) => /^(true|false)$/i.test(assignedText(name, site)));
  if (isFlag && !other && !cut.inputs.includes(main))
    return [{ words: /^(is|has|can|should|needs)$/.test(noun[0] ?? "") ? noun : ["detect", ...noun], confidence }];
  const verb = verbFor(main, writes, cut, site);
  // Only reading explains output, such as a prompt.
  if (verb !== "read" && effects.some((effect) => /^(write|print|send)$/.test(effect.verb))) return [];
  const fallback = cut.inputs.includes(main) ? "adjust" : "determine";
  return [verb, fallback].map((word, index) => ({
    words: [word, ...noun],
    confidence: confidence - 0.1 * index,
  }));
}

function verbFor(variable: Binding, writes: Name[], cut: Cut, site: Site): string {
  const values = writes.map((name) => assignedText(name, site));
  const code = site.source.text.slice(cut.statements[0]?.start, cut.statements.at(-1)?.end);
  const isInside = (node: Node): boolean => cut.statements.some((statement) => contains(statement, node));
  const isInLoop = writes.some((name) => enclosing(name).some((node) => node.kind === "loop" && isInside(node)));
  const isUpdated = writes.some(({ use }) => use === "update");
  if (/^(\[\]|\{\}|set\(\)|list\(\)|dict\(\))$/.test(values[0] ?? ""))
    return values[0]?.startsWith("[") ? "collect" : "build";
  if (isInLoop && isUpdated && values[0] === "0")
    return values.slice(1).every((value) => value === "1") ? "count" : "sum";
  if (isInLoop && !isUpdated && /\bbreak\b/.test(code)) return "find";
  if (values.some((value) => /\b(read\w*|recv|input)\(/.test(value))) return "read";
  if (/\b(int|float|exec|split|partition|group|loads|strptime)\(/.test(code) && !/[*/]/.test(values[0] ?? ""))
    return "parse";
  if (cut.inputs.includes(variable))
    return isInLoop && !isUpdated
      ? "find"
      : values.some((value) => value.includes(variable.name)) || isUpdated
        ? "adjust"
        : "resolve";
  if (isInLoop) return isUpdated ? "build" : "find";
  const outermost = values.map((value) => value.replace(/(?<=\w)\(.*\)/s, ""));
  if (outermost.some((value) => /["']/.test(value) && /\s[+%]\s/.test(value))) return "build";
  if (isUpdated || outermost.some((value) => /\s[-+*/%<>|&^]+\s/.test(value))) return "compute";
  if (effectsOf(cut, site).length > 0) return "resolve";
  // A choice needs two things to choose from.
  return writes.length > 1 ? "choose" : "get";
}

function assignedText({ parent }: Name, { source }: Site): string {
  return parent?.kind === "assign" && parent.value ? textOf(source, parent.value) : "";
}
