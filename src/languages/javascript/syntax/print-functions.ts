import type { FunctionPrinter, Helper } from "../../syntax/language.ts";
import { indentAt, lineStart } from "../../syntax/lines.ts";
import { indented, type Passage } from "../../syntax/passage.ts";
import type { Source } from "../../syntax/tree.ts";
import type { Habits } from "./habits.ts";

/** Types are left to the type checker, which annotates new functions once the plan is made. */
export function functionPrinter(
  { text }: Source,
  { newline, unit, stop, quote }: Habits,
  statement: (code: string) => Passage,
): FunctionPrinter {
  function definition({ name, parameters, receiver, suspends, summary, isStrict, modifiers, body }: Helper): Passage {
    const [lead, star] = [suspends === "await" ? "async " : "", suspends === "yield" ? "*" : ""];
    const head = receiver ? `${modifiers ?? ""}${lead}${star}${name}` : `${lead}function${star} ${name}`;
    const directive = isStrict ? statement(`${quote}use strict${quote}`) : [];
    return [
      ...(summary ? [{ text: `// ${summary.replace("Return True", "Returns true")}` }] : []),
      { text: `${head}(${parameters.map((each) => each.name).join(", ")}) {` },
      ...indented([...directive, ...body], unit),
      { text: "}" },
    ];
  }

  return {
    definitionAt(offset, beside, helper) {
      const lines = indented(definition(helper), indentAt(text, beside.start)).map((line) => line.text);
      const spaced =
        lineStart(text, offset) === offset && offset <= beside.start ? [...lines, "", ""] : ["", "", ...lines];
      return { start: offset, end: offset, text: spaced.join(newline) };
    },
    callOf({ name, receiver, suspends, borrowsReceiver }, args) {
      const lead = suspends === "await" ? "await " : suspends === "yield" ? "yield* " : "";
      if (borrowsReceiver) return `${lead}${name}.call(${["this", ...args].join(", ")})`;
      return `${lead}${receiver ? `${receiver.text}.` : ""}${name}(${args.join(", ")})`;
    },
    assignment(names, value, keyword) {
      const target = names.length > 1 ? `{ ${names.join(", ")} }` : names[0];
      if (!target) return statement(value);
      return statement(
        keyword
          ? `${keyword} ${target} = ${value}`
          : names.length > 1
            ? `(${target} = ${value})`
            : `${target} = ${value}`,
      );
    },
    together: (names) => (names.length > 1 ? `{ ${names.join(", ")} }` : names.join()),
    returnIfAny: (name, value) => [
      ...statement(`const ${name} = ${value}`),
      { text: `if (${name} !== undefined) {` },
      { text: `${unit}return ${name}${stop}` },
      { text: "}" },
    ],
    truth: String,
    nothing: () => "undefined",
    privateName: (words, beside) =>
      /^[a-z]+_[a-z]/.test(beside.name.name.split(".").at(-1) ?? "")
        ? words.join("_")
        : words.map((word, index) => (index ? word.charAt(0).toUpperCase() + word.slice(1) : word)).join(""),
    hintFor: () => undefined,
    hintFrom: () => undefined,
    resultHintOf: () => undefined,
  };
}
