import type { Assurance } from "../inputs.ts";
import type { Slot } from "../slots.ts";
import { guessFromTypeName } from "./uses.ts";

const ASSURANCES: [RegExp, Assurance][] = [
  [/non-?negative|(not|never)( be)? negative|>= ?0\b|zero or more/i, "non-negative"],
  [/(?<!non-?)\bpositive\b(?! or)|> ?0\b|>= ?1\b|at least (1|one)\b|greater than (0|zero)/i, "positive"],
  [/(?<!non-?|not )\bfinite\b|(not|never)( be)? NaN|\b(between|from) -?[\d.]+ (and|to) -?\d/i, "finite"],
  [/non-?empty|(not|never)( be)? empty/i, "non-empty"],
  [/(?<!un|not |not be )\bsorted\b|\bascending\b|in order of|chronological|(oldest|earliest) first/i, "sorted"],
  [/\b(unique|distinct|no duplicates|strictly)\b/i, "distinct"],
];

/** Notes what docstrings say of each parameter: its type, and what callers promise. */
export function readDocs(own: string, surrounding: string, parameters: Map<string, Slot>): void {
  const docs = `${own}\n${surrounding}`.replace(/^\s*(>>>|\.\.\.).*$/gm, "");
  if (!docs.trim()) return;
  const saysUnhashable = /\b(un|non-?|not (be )?)hashable/i.test(own);
  const restricts = !saysUnhashable && /\b(hashable|comparable|sortable|orderable)\b/i.test(own);
  for (const [name, slot] of parameters) {
    if ((saysUnhashable || restricts) && name !== "self")
      for (const each of [slot, slot.part("item")]) each.mark(restricts ? "restricted" : "anything");
    if (name === "self" || name === "cls" || !/^\w+$/.test(name) || !docs.includes(name)) continue;
    const said = descriptionOf(name, docs);
    const [kind, item] = (said.match(/[A-Za-z]+/g) ?? [])
      .slice(0, 6)
      .flatMap((word) => guessFromTypeName(word) ?? guessFromTypeName(word.replace(/s$/, "")) ?? []);
    if (kind && kind !== "path") slot.use(`is ${kind}`, 0.6);
    if (item && (kind === "list" || kind === "set")) slot.part("item").use(`is ${item}`, 0.6);
    if (/\b(iterable|iterator|generator|stream)\b/i.test(said)) slot.mark("streams");
    else if (/^\W*(an? |the )?(list|sequence)/i.test(said)) slot.mark("reread");
    if (/\bNone\b/.test(said)) slot.mark("nullable");
    const demand =
      said ||
      new RegExp(`(?:must|assumes?|expects?|requires?|given)[^.]{0,30}\\b${name}\\b[^.]{0,30}`, "i").exec(docs)?.[0];
    for (const [pattern, assurance] of ASSURANCES) if (pattern.test(demand ?? "")) slot.mark(`assured ${assurance}`);
  }
}

/** The words that follow a parameter's name where it is defined, in Sphinx, Google, NumPy or plain style. */
function descriptionOf(name: string, docs: string): string {
  const quoted = `[\`*'"]*\\b${name}\\b[\`*'"]*`;
  const forms = [
    `:type ${name}:(.*)`,
    `:param (\\S+) ${name}:`,
    `^\\s*(?::param |[-*] )?${quoted}\\s*(\\(.*|(?::|--?|=) .*)`,
    `${quoted} (?:is|are|must be|should be|has to be|may be|can be|holds?|lists?|must) ([^.;]*)`,
    `${quoted} (maps [^.;]*)`,
  ];
  return forms
    .map((form) => new RegExp(form, "m").exec(docs)?.[1] ?? "")
    .join(" ")
    .trim();
}
