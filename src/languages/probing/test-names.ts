import { snakeCase } from "./names.ts";
import type { Pin } from "./specimen.ts";

const MOST_WORDS = 5;
const MOST_OPTIONS = 2;
const LONGEST = 80;
const EFFECTS: Record<string, string> = {
  stdout: "prints",
  stderr: "prints_to_stderr",
  logs: "logs",
  warnings: "warns",
  files: "writes_files",
  calls: "calls_back",
  environment: "sets_the_environment",
};

/** What a language calls its values. */
interface ValueWords {
  /** As a result shows it. */
  nothing: string;
  list: string;
  dict: string;
  fails: string;
}

const PYTHON_WORDS: ValueWords = { nothing: "None", list: "list", dict: "dict", fails: "raises" };
export const JAVASCRIPT_WORDS: ValueWords = { nothing: "undefined", list: "array", dict: "object", fails: "throws" };

/** Says what was called and what came of it: `test_split_raises_value_error_no_closing_quotation`. */
export function testName({ scenario, reports }: Pin, own: ValueWords = PYTHON_WORDS): string {
  const calls = scenario.filter(({ action }) => action.role !== "setting").map(({ action }) => action.label);
  const labels = [...new Set(calls)];
  const subject = labels.length > 2 ? [labels[0], labels.at(-1)] : labels;
  const outcome = scenario.at(-1)?.action.id.startsWith("check:") ? "" : outcomeOf(reports.at(-1), own);
  const name = ["test", subject.map((label) => snakeCase(label ?? "")).join("_then_"), optionsOf(scenario), outcome]
    .filter(Boolean)
    .join("_");
  return name.length > LONGEST ? name.slice(0, name.lastIndexOf("_", LONGEST)) : name;
}

/** The optional arguments that were passed, which is mostly what sets one test of a function apart from the next. */
function optionsOf(scenario: Pin["scenario"]): string {
  const passed = scenario.flatMap(({ action, args }) =>
    action.parameters.filter(({ name, optional }) => optional && args.some((arg) => arg.name === name)),
  );
  const names = [...new Set(passed.map(({ name }) => snakeCase(name)))].slice(0, MOST_OPTIONS);
  return names.length > 0 ? `with_${names.join("_and_")}` : "";
}

function outcomeOf(report: Pin["reports"][number] | undefined, own: ValueWords): string {
  const seen = report?.seen ?? {};
  if (seen.raises) return `${own.fails}_${snakeCase(seen.raises)}${report?.own ? words(seen.message) : ""}`;
  const changed = Object.keys(seen).find((aspect) => aspect.startsWith("after "));
  const effect = Object.keys(EFFECTS).find((aspect) => aspect in seen);
  if (seen.result && seen.result !== own.nothing) return `returns_${resultWords(seen.result, own)}`;
  return effect
    ? (EFFECTS[effect] ?? "")
    : changed
      ? `changes_${snakeCase(changed.replace(/^after (.*\.)?/, ""))}`
      : `returns_${own.nothing.toLowerCase()}`;
}

function resultWords(result: string, { list, dict }: ValueWords): string {
  const one = (noun: string): string => `${/^[aeiou]/.test(noun) ? "an" : "a"}_${noun}`;
  const empty = { "[]": list, "{}": dict, "()": "tuple", "set()": "set", "''": "text", '""': "text" }[result];
  if (empty) return `empty_${empty}`;
  if (/^-?\d{1,6}$/.test(result)) return result.replace("-", "minus_");
  if (/^-?\d/.test(result)) return /[.e]/.test(result) ? "a_float" : "a_number";
  if (/^'[\w -]{3,20}'$/.test(result) && snakeCase(result)) return snakeCase(result);
  const kind = { "[": one(list), "{": "a_collection", "(": "a_tuple", "'": "text", '"': "text" }[result.charAt(0)];
  if (/^\{.*: /.test(result)) return one(dict);
  return kind ?? (/^b['"]/.test(result) ? "bytes" : snakeCase(/^<?[\w.]+/.exec(result)?.[0] ?? "a value"));
}

/** The fixed part of a message, without the values that it quotes. */
function words(message = ""): string {
  const fixed = message.replace(/ \[\w+=.*|'[^']*'|"[^"]*"/gs, " ").match(/[A-Za-z]{2,}/g) ?? [];
  return fixed
    .slice(0, MOST_WORDS)
    .map((word) => `_${word.toLowerCase()}`)
    .join("");
}
