import type { GuardrailName, TestFailure } from "../../src/judge/types.ts";
import type { AttemptRecord, RunRecord } from "../../src/run/record.ts";
import { inDollars } from "../../src/run/words.ts";
import { type Block, foldedAfter, type Line, list, paragraph, prose, table } from "../document.ts";
import { applyCommand, hasPatch } from "../facts.ts";
import { clip, count, shellCommand } from "../text.ts";
import { differences, sandboxCallout } from "./verdict.ts";

const promises: Record<GuardrailName, string> = {
  "originals-unchanged": "Your sources are untouched",
  scope: "Nothing outside the scope changed",
  secrets: "No secret was added",
  "sensitive-words": "No sensitive word was added",
  "invented-import": "No import was invented",
  "undefined-name": "No name was left undefined",
  placeholder: "No body became a placeholder",
  comments: "No comment was lost",
  "requires-python": "No syntax is too new for the project",
  "type-errors": "No type error was added",
  goal: "The goal was met",
};

const minds: Record<RunRecord["mind"], string> = {
  embedded: "the built-in rules",
  agent: "an outside agent",
  model: "the built-in rules, then a model",
};

export function attempts(record: RunRecord): Block[] {
  return record.attempts.flatMap((attempt) => attemptBlocks(attempt, attempt === record.attempts.at(-1)));
}

export function failingTests(record: RunRecord): Block[] {
  return foldedAfter(5, record.failures ?? [], (some) => some.flatMap(failure));
}

function attemptBlocks(attempt: AttemptRecord, last: boolean): Block[] {
  const { number, outcome, summary, counterexamples, failures, folder } = attempt;
  const title: Line = [
    `Attempt ${number} `,
    { badge: outcome, tone: outcome === "kept" ? "good" : "bad" },
    " ",
    ...prose(summary),
  ];
  const blocks = [...differences(counterexamples), ...foldedAfter(5, failures, (some) => some.flatMap(failure))];
  if (folder) blocks.push({ kind: "paragraph", text: ["Saved in ", { code: folder }, "."] });
  return [blocks.length > 0 ? { kind: "fold", title, open: last, blocks } : { kind: "paragraph", text: title }];
}

function failure({ id, origin, message }: TestFailure): Block[] {
  return [
    {
      kind: "paragraph",
      text: [origin === "project" ? "Your test " : "The generated test ", { code: id }, " failed:"],
    },
    { kind: "code", language: "text", text: clip(message, 2000) },
  ];
}

export function setAside({ tests }: RunRecord): Block[] {
  const rows = tests.setAside.map(({ id, reason }) => [{ code: id }, prose(reason)]);
  return table(["Test", "Why it did not count"], rows);
}

export function guardrails(record: Pick<RunRecord, "guardrails">): Block[] {
  const rows = record.guardrails.map(({ name, violations }): Line[] => [
    promises[name],
    violations.length === 0 ? { badge: "holds", tone: "good" } : { badge: "broken", tone: "bad" },
  ]);
  const violations = record.guardrails.flatMap(({ name, violations }) =>
    violations.map((violation) => [{ code: name }, " ", ...prose(violation)]),
  );
  return [...list(violations), ...table(["Guardrail", "Result"], rows)];
}

export function setting(record: RunRecord): Block[] {
  const rewriting: Line[][] = [
    ["Rewritten by", minds[record.mind]],
    ...tokenRows(record),
    ...(record.rules.length > 0 ? [["Rules", record.rules.join(", ")]] : []),
  ];
  const search = [...searchedIn(record), ["Seed", String(record.seed)]];
  return setUp(record, [...search, ...(record.workflow === "refactor" ? rewriting : [])]);
}

/** The rows that every workflow has, and then its own. */
export function setUp(
  record: Pick<RunRecord, "sandbox" | "toolchains" | "id" | "startedAt" | "seconds">,
  own: Line[][],
): Block[] {
  const { sandbox, toolchains } = record;
  const rows: Line[][] = [
    ["Sandbox", sandbox.backend === "none" ? { badge: "none", tone: "bad" } : sandbox.backend],
    ...toolchains.map(({ executable, version, testFramework }): Line[] => [
      "Interpreter",
      [{ code: executable }, ` ${version}, with ${testFramework}`],
    ]),
    ["Run", [{ code: record.id }, ` started ${record.startedAt}, took ${record.seconds.toFixed(1)} s`]],
  ];
  return [...sandboxCallout(record), ...table(["Setting", "Value"], [...rows, ...own])];
}

export function tokenRows({ tokens = {} }: Pick<RunRecord, "tokens">): Line[][] {
  return Object.entries(tokens).flatMap(([role, { calls, input, cached, output, isEstimate, cost, models }]) => {
    const about = isEstimate ? "about " : "";
    return [
      [`Tokens of ${role}`, `${about}${input} in (${cached} cached) and ${output} out, over ${count(calls, "call")}`],
      ...(models ? [[`Model of ${role}`, models.join(", then ")]] : []),
      [`Cost of ${role}`, cost === undefined ? "unknown" : `${about}${inDollars(cost)}`],
    ];
  });
}

function searchedIn({ files }: RunRecord): Line[][] {
  return Object.entries({ isolate: "isolated-vm", process: "a Node process" }).flatMap(([where, name]) => {
    const { length } = files.filter(({ ranIn }) => ranIn === where);
    return length > 0 ? [[`Searched in ${name}`, count(length, "file")]] : [];
  });
}

export function recheck(record: Pick<RunRecord, "recheck" | "root">): Block[] {
  if (record.recheck.length === 0) return [];
  const commands = [{ purpose: "Go to the project's root", command: ["cd", record.root] }, ...record.recheck];
  return foldedAfter(8, commands, (some) =>
    some.flatMap(({ purpose, command }) => [paragraph(purpose), shell(shellCommand(command))]),
  );
}

export function beforeRelease(record: RunRecord): Block[] {
  const what = record.workflow === "pin" ? "these tests" : record.status === "unchanged" ? "the code" : "this change";
  return release(what, record.status === "delivered" && hasPatch(record) ? record.workDir : undefined);
}

/** `toApply` is the work folder of a change that can be applied. */
export function release(what: string, toApply: string | undefined): Block[] {
  const text = `Have a person review ${what} before release. Tests show only what they ran.`;
  const review: Block = { kind: "callout", tone: "plain", text };
  if (toApply === undefined) return [review];
  return [review, paragraph("Your sources change only when you run:"), shell(applyCommand(toApply))];
}

function shell(text: string): Block {
  return { kind: "code", language: "sh", text };
}
