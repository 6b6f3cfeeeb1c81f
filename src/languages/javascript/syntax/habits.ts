import { remembered } from "../../../run/remember.ts";
import { indentAt, newlineOf, startsLine } from "../../syntax/lines.ts";
import type { Source } from "../../syntax/tree.ts";
import { walk } from "../../syntax/walk.ts";

/** How a file's author writes, so that new code does not stand out. */
export interface Habits {
  newline: string;
  /** One level of indentation. */
  unit: string;
  /** A semicolon, or nothing. */
  stop: string;
  quote: '"' | "'";
  /** What stands between `}` and `else`: a space, or a line break. */
  isElseBelow: boolean;
}

export const habitsOf: (source: Source) => Habits = remembered(survey);

function survey({ text, root }: Source): Habits {
  const units = new Map<string, number>();
  const votes = { stop: 0, single: 0, elseBelow: 0 };
  walk(root, (node) => {
    if (node.kind === "jump" || node.kind === "evaluate") votes.stop += text[node.end - 1] === ";" ? 1 : -1;
    if (node.kind === "literal" && node.type === "str")
      votes.single += { "'": 1, '"': -1 }[text.charAt(node.start)] ?? 0;
    if (node.kind === "if" && node.otherwise && !node.body.isBare)
      votes.elseBelow += /^[ \t]*else/.test(text.slice(node.body.close, node.otherwise.start + 4)) ? -1 : 1;
    if (node.kind !== "block" || node === root || !startsLine(text, node.start)) return;
    const [outer, inner] = [indentAt(text, node.header.start), indentAt(text, node.start)];
    const unit = inner.startsWith(outer) ? inner.slice(outer.length) : "";
    if (unit) units.set(unit, (units.get(unit) ?? 0) + 1);
  });
  return {
    newline: newlineOf(text),
    unit: [...units].sort((one, other) => other[1] - one[1])[0]?.[0] ?? "  ",
    stop: votes.stop >= 0 ? ";" : "",
    quote: votes.single > 0 ? "'" : '"',
    isElseBelow: votes.elseBelow > 0,
  };
}
