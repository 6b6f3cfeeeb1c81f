import type { FunctionPrinter, Helper } from "../../syntax/language.ts";
import { indentAt, newlineOf } from "../../syntax/lines.ts";
import { indented, type Passage } from "../../syntax/passage.ts";
import type { Source } from "../../syntax/tree.ts";

/** `list[int]` is not among them, since it fails before Python 3.9. */
const PLAIN_HINT = /^(int|float|str|bytes|bool|list|dict|set|tuple|None)$/;
const HINTS: Record<string, string> = {
  bool: "bool",
  int: "int",
  float: "float",
  str: "str",
  bytes: "bytes",
  none: "None",
};

export function functionPrinter({ text }: Source, unit: string): FunctionPrinter {
  const newline = newlineOf(text);
  return {
    definitionAt(offset, beside, helper) {
      const indent = indentAt(text, beside.start);
      const lines = indented(definition(helper, unit), indent).map((line) => line.text);
      return { start: offset, end: offset, text: [...(indent ? ["", ""] : ["", "", ""]), ...lines].join(newline) };
    },
    callOf({ name, receiver, suspends }, args) {
      const lead = suspends === "await" ? "await " : suspends === "yield" ? "yield from " : "";
      return `${lead}${receiver ? `${receiver.text}.` : ""}${name}(${args.join(", ")})`;
    },
    assignment: (names, value) => [{ text: names.length > 0 ? `${names.join(", ")} = ${value}` : value }],
    together: (names) => names.join(", "),
    returnIfAny: (name, value) => [
      { text: `${name} = ${value}` },
      { text: `if ${name} is not None:` },
      { text: `${unit}return ${name}` },
    ],
    truth: (value) => (value ? "True" : "False"),
    nothing: () => "None",
    privateName(words, beside) {
      const isCamel = /^_*[a-z]+[A-Z]/.test(beside.name.name);
      return `_${isCamel ? words.map((word, index) => (index ? word.charAt(0).toUpperCase() + word.slice(1) : word)).join("") : words.join("_")}`;
    },
    hintFor: (type) => HINTS[type ?? ""],
    hintFrom(hint, { wasEvaluated, mayBeNarrowed, isTestedInside }) {
      if (hint.includes("\n")) return undefined;
      const bare = /^Optional\[(.*)\]$/.exec(hint)?.[1] ?? hint.replace(/\s*\|\s*None$|^None\s*\|\s*/, "");
      const narrowed = mayBeNarrowed && !isTestedInside ? bare : hint;
      if (mayBeNarrowed && /\||Union\[/.test(bare)) return undefined;
      // A local's annotation never runs, but a parameter's does, perhaps before its names exist.
      return wasEvaluated || PLAIN_HINT.test(narrowed) || /^["']/.test(narrowed)
        ? narrowed
        : narrowed.includes('"')
          ? undefined
          : `"${narrowed}"`;
    },
    resultHintOf: ({ body: { header } }) => /\)\s*->\s*([^\n]+?)\s*:$/.exec(text.slice(header.start, header.end))?.[1],
  };
}

function definition({ name, parameters, receiver, hint, suspends, summary, body }: Helper, unit: string): Passage {
  const decorators = { static: ["@staticmethod"], class: ["@classmethod"], instance: [] }[receiver?.kind ?? "instance"];
  const listed = parameters.map((parameter) =>
    parameter.hint ? `${parameter.name}: ${parameter.hint}` : parameter.name,
  );
  if (receiver && receiver.kind !== "static") listed.unshift(receiver.text);
  return [
    ...decorators.map((text) => ({ text })),
    { text: `${suspends === "await" ? "async " : ""}def ${name}(${listed.join(", ")})${hint ? ` -> ${hint}` : ""}:` },
    ...indented([...(summary ? [{ text: `"""${summary}"""` }] : []), ...body], unit),
  ];
}
