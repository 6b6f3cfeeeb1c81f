import { compare } from "../../explore/evidence/compare.ts";
import { type Trial, tryAll } from "../../explore/evidence/trials.ts";
import { leadIn } from "../../explore/search/leads.ts";
import { faultInTest } from "../../judge/test-text.ts";
import type { Scenario, Step } from "../../languages/probing/inputs.ts";
import type { Manner, Played, Report, Specimen } from "../../languages/probing/specimen.ts";
import type { ProjectPath } from "../../languages/types.ts";
import { testDialectOf } from "../../languages/written/index.ts";
import { type Subject, stepsOf, type WrittenStep } from "../../languages/written/steps.ts";

export interface Admitted {
  name: string;
  steps: WrittenStep[];
  trial: Trial;
}

export interface Refused {
  name: string;
  /** A phrase to follow "it". */
  reason: string;
}

const mostTests: number = 24;
const repeats: number = 4;
const alone: Manner = { apart: true, detailed: true, patient: true };
const HOLE = /\{(module|on|args|\d)\}/g;

/** Plays each test in these blocks of code on both versions, unless there is a reason why it could not count. */
export async function admit(specimen: Specimen, file: ProjectPath, blocks: string[]): Promise<(Admitted | Refused)[]> {
  const dialect = testDialectOf(file);
  if (!dialect) return [];
  const subject = subjectOf(specimen, file);
  const tests = blocks.map(dialect.read).flatMap((written) => written.tests.map((test) => ({ test, written })));
  const outcomes: (Admitted | Refused)[] = [];
  for (const [index, { test, written }] of tests.entries()) {
    const { name, start, end } = test;
    // With its indentation, so that a method parses alone.
    const text = written.text.slice(written.text.lastIndexOf("\n", start) + 1, end);
    const steps =
      index >= mostTests
        ? `comes after the first ${mostTests}`
        : (faultInTest(text, [file]) ?? stepsOf(test, written, dialect, subject));
    const played = typeof steps === "string" ? steps : await play(specimen, name, steps);
    outcomes.push(typeof played === "string" ? { name, reason: played } : played);
  }
  return outcomes;
}

async function play(specimen: Specimen, name: string, steps: WrittenStep[]): Promise<Admitted | string> {
  const scenario: Scenario = steps.map((step, id) => stepOf(step, id, name));
  const [trial] = await tryAll(specimen, [scenario], alone);
  if (!trial) return "asserts nothing";
  const { before, script } = trial;
  const { agreed, obstacle } = compare(scenario, before, undefined);
  if (agreed < steps.length) {
    const { raises = "an error", message = "" } = before.steps[agreed]?.seen ?? {};
    return `fails on the original: \`${steps[agreed]?.source}\` ${obstacle ?? `raises ${raises}: ${message}`}`;
  }
  const blindSpot = blindSpotIn(steps, before.steps);
  if (blindSpot) return blindSpot;
  const again = await specimen.original.play(
    Array.from({ length: repeats }, () => script),
    { ...alone, reordered: specimen.hasUnorderedParts },
  );
  const story = ({ steps: reports }: Played): string => JSON.stringify(reports.map(({ seen, cut }) => [seen, cut]));
  if (again.some((played) => story(played) !== story(before)))
    return "does not do the same on each run of the original";
  if (!trial.difference && trial.agreed < steps.length) return "could not be run to its end on the candidate";
  if (!trial.difference && (leavesOtherState(trial) || leadIn(trial)))
    return "leaves private state that differs, and never shows its effect";
  return { name, steps, trial };
}

/** A way in which the module's code ran with nobody looking at the outcome, or was looked at without being run. */
function blindSpotIn(steps: WrittenStep[], reports: Report[]): string | undefined {
  for (const [index, { source, result, isSetUp }] of steps.entries()) {
    const { hits, seen } = reports[index] as Report;
    if (isSetUp && seen.raises) return `fails on the original: \`${source}\` raises ${seen.raises}`;
    if (isSetUp && hits.length > 0) return `runs the module inside \`${source}\`, which hides what it gave`;
    if (hits.length === 0 && /\bfunction\b[^(>]*\(|\) *=>|\bclass\b[^{>]*\{/.test(seen.result ?? "") && isCode(source))
      return `inspects the source, through \`${source}\``;
    const isAwaited = steps.some((step) => step.source.endsWith(`world.wait(${result})`));
    if (seen.result === "<promise>" && !isAwaited) return `never awaits \`${source}\``;
  }
  const last = reports.findLastIndex(({ hits }) => hits.length > 0);
  if (last < 0) return "runs none of the module's code";
  const isShown = reports.some((report, index) => index >= last && !steps[index]?.isSetUp && showsSomething(report));
  return isShown ? undefined : `observes nothing of what \`${steps[last]?.source}\` did`;
}

/** JavaScript gives a function's source to whatever asks for it as text. */
function isCode(source: string): boolean {
  return /^String\(|\.to(Locale)?String\(|\.(join|concat)\(| \+ /.test(source);
}

function showsSomething({ seen }: Report): boolean {
  return Object.entries(seen).some(([aspect, text]) => aspect !== "result" || !/^(None|undefined)$/.test(text));
}

function leavesOtherState({ before, after }: Trial): boolean {
  return before.steps.some(({ inner = {} }, index) =>
    Object.entries(after?.steps[index]?.inner ?? {}).some(([key, sum]) => key in inner && inner[key] !== sum),
  );
}

function stepOf({ source, result }: WrittenStep, id: number, name: string): Step {
  const label = `written ${name.replace(/^test_?/, "").slice(0, 40)}`;
  // The test's own text may look like a hole of the template, so its brace is passed as an argument.
  const template = source.replace(HOLE, "{0}$1}");
  const args: Step["args"] = template === source ? [] : [{ kind: "code", atom: "{" }];
  return { id, args, action: { id: `written:${id}`, label, template, parameters: [], result } };
}

function subjectOf(specimen: Specimen, file: ProjectPath): Subject {
  const { catalog, original } = specimen;
  const action = { id: "", label: "", template: "{module}", parameters: [] };
  const templates = [...catalog.actions, ...catalog.checks.flat().map((step) => step.action)].map(
    ({ template }) => /\{module\}(?:\.|, ["']\.?)([\w$]+)/.exec(template)?.[1] ?? "",
  );
  return {
    file,
    alias: specimen.script([{ id: 0, action, args: [] }])?.[0]?.[2] ?? "",
    publicNames: new Set(templates.filter((name) => /^[^_]/.test(name))),
    definedNames: new Set(original.outline.statements.flatMap(({ scope }) => [scope, scope.replace(/\..*/, "")])),
  };
}
