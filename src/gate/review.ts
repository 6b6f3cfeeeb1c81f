import { diffLines } from "diff";
import { isSourceFile } from "../languages/layout.ts";
import type { ProjectPath } from "../languages/types.ts";
import { parseConfig } from "../run/config.ts";
import { UsageError } from "../run/errors.ts";
import { userText } from "../run/user-text.ts";
import type { Observation } from "./evidence.ts";
import { isRegular, type Version } from "./git/versions.ts";
import { belongsToTests, isTestSetting } from "./scope.ts";
import { type Inquiry, textOf } from "./sort.ts";
import { policyFile } from "./survey.ts";
import type { TestCase, TestFile } from "./test-cases.ts";

/** What the change does to the tests and the policy. It is judged by the old ones, but the next change will not be. */
export async function editsToTheGate(inquiry: Inquiry): Promise<Observation[]> {
  const { changed } = inquiry;
  const tests = changed.filter(belongsToTests);
  return [
    ...(changed.includes(policyFile) ? [await policyEdit(inquiry)] : []),
    ...changed
      .filter((file) => changesRunner(inquiry, file))
      .map((file) => report("test-edited", file, "sets up the tests, and was edited")),
    ...(tests.length > 0 ? await testEdits(inquiry, tests) : []),
  ];
}

async function policyEdit(inquiry: Inquiry): Promise<Observation> {
  const fault = await policyFault(inquiry);
  const finding = { rule: "policy-edited", file: policyFile } as const;
  // Once it is merged, every later gate would stop at it.
  if (fault) return { ...finding, level: "error", message: fault };
  return { ...finding, level: "warning", message: `${policyFile} was edited. This change is judged by the base's.` };
}

async function policyFault({ after, read }: Inquiry): Promise<string | undefined> {
  try {
    if (isRegular(after.get(policyFile))) await parseConfig(userText(read(after, policyFile), policyFile), policyFile);
    return undefined;
  } catch (error) {
    if (error instanceof UsageError) return error.message;
    throw error;
  }
}

/** Whether the part of a project file that is about tests has changed. */
function changesRunner(inquiry: Inquiry, file: ProjectPath): boolean {
  if (!/(^|\/)(pyproject\.toml|setup\.cfg|tox\.ini|package\.json)$/.test(file)) return false;
  const about = /^\[(tool[.:])?pytest.*(\n(?!\[).*)*|"test":.*|"(jest|mocha)":\s*\{[^}]*/gm;
  const part = (version: Version): string =>
    (textOf(inquiry, version, file)?.replaceAll("\r", "").match(about) ?? []).join().replace(/[\s,]/g, "");
  return part(inquiry.before) !== part(inquiry.after);
}

async function testEdits(inquiry: Inquiry, files: ProjectPath[]): Promise<Observation[]> {
  const { readTests } = await import("./test-cases.ts");
  const read = (version: Version): Map<ProjectPath, TestFile> =>
    new Map(
      files.filter((file) => version.has(file)).map((file) => [file, readTests(file, textOf(inquiry, version, file))]),
    );
  const [before, after] = [read(inquiry.before), read(inquiry.after)];
  const isIn = (version: TestFile | undefined, name: string): boolean =>
    version?.cases.some((each) => each.name === name) ?? false;
  const arrivals = [...after].flatMap(([file, { cases }]) => cases.filter(({ name }) => !isIn(before.get(file), name)));

  return files.flatMap((file): Observation[] => {
    const [old, fresh] = [before.get(file), after.get(file)];
    if (!old) return isTestSetting(file) ? [report("test-edited", file, "is new, and sets up the tests")] : [];
    if (!fresh && old.cases.length === 0) return [report("test-deleted", file, "was deleted")];
    const ofCases = old.cases.flatMap((test) => {
      const inPlace = fresh?.cases.filter(({ name }) => name === test.name) ?? [];
      const moved = arrivals.filter(({ name, code }) => name === test.name || code === test.code);
      return caseEdit(test, inPlace.length > 0 ? inPlace : moved);
    });
    if (!fresh) return ofCases;
    // More imports and more helpers come with more tests, and weaken nothing.
    const isOnlyLonger = isSourceFile(file) && !isTestSetting(file) && old.rest !== undefined;
    const parts = diffLines(old.rest ?? "old", fresh.rest ?? "new");
    const isEdited = parts.some(({ added, removed }) => removed || (added && !isOnlyLonger));
    const where = old.cases.length > 0 ? "was edited outside its tests" : "was edited";
    return [...ofCases, ...(isEdited ? [report("test-edited", file, where)] : [])];
  });
}

function caseEdit(old: TestCase, successors: TestCase[]): Observation[] {
  const fresh = successors.find(({ code }) => code === old.code) ?? successors[0];
  if (!fresh) return [report("test-deleted", old.file, "was deleted", old.name)];
  const at = (observation: Observation): Observation[] => [{ ...observation, line: fresh.line }];
  if (fresh.skips > old.skips) return at(report("test-skipped", fresh.file, "is now skipped or may fail", old.name));
  return fresh.code === old.code ? [] : at(report("test-edited", fresh.file, "was edited", old.name));
}

function report(rule: Observation["rule"], file: ProjectPath, what: string, scope?: string): Observation {
  return { rule, level: "warning", file, scope, message: `${scope ? `The test ${scope}` : file} ${what}.` };
}
