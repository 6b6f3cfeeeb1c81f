import { posix } from "node:path";
import { isSecretFile } from "../../sandbox/secrets.ts";
import { isToolingFolder } from "../agents/tangseng/examine/sort-changes.ts";
import { candidateText } from "../agents/tangseng/examine/source-text.ts";
import { withoutProbe } from "../languages/adapter.ts";
import { isSourceFile, layoutOf } from "../languages/layout.ts";
import { repointed } from "../languages/repointed.ts";
import type { ProjectPath } from "../languages/types.ts";
import { UsageError } from "../run/errors.ts";
import { someOf } from "../run/words.ts";
import { isCosmetic } from "./cosmetic.ts";
import { doubt, type Evidence } from "./evidence.ts";
import type { Reader } from "./git/contents.ts";
import { changedPaths, isRegular, type Version } from "./git/versions.ts";
import { belongsToTests, isTestSetting, type Scope } from "./scope.ts";
import type { Span, Survey } from "./survey.ts";
import type { GatedFile } from "./types.ts";

/** A gate under way. */
export interface Inquiry extends Survey, Scope {
  read: Reader;
}

export interface Sorted extends Pick<Evidence, "files" | "observations" | "notes"> {
  /** The source that is left for the engine. */
  open: ProjectPath[];
  /** New data that this source names, and may need in order to run. */
  data: ProjectPath[];
  /** Older data that it names, and that changed along with it. */
  editedData: ProjectPath[];
}

/** Settles the changed files that need no run. */
export async function sortSpan(inquiry: Inquiry, { before, after }: Span): Promise<Sorted> {
  const sorted: Sorted = { files: [], observations: [], notes: [], open: [], data: [], editedData: [] };
  const changed = changedPaths(before, after);
  for (const path of changed) {
    const settle = (status: GatedFile["status"], why?: string): void => {
      sorted.files.push({ path, status });
      if (why) sorted.observations.push(doubt(path, why));
    };
    const entries = [before.get(path), after.get(path)].filter((entry) => entry !== undefined);
    const isTest = belongsToTests(path);
    const isAside = isTest || isToolingFolder(path);
    const settings = isAside ? [] : repointedIn(inquiry, { before, after }, path);
    if (settings.length > 0) {
      settle("unverified");
      const why = `${path} changes what callers load: ${someOf(settings)}. If that is intended, give --accept ${path}.`;
      sorted.observations.push({ ...doubt(path, why), followsFrom: [{ file: path, name: "" }] });
    } else if (!isAside && isScript(inquiry, before, path)) {
      settle("unverified", `${path} is a script without a file ending, so xiyou cannot run it.`);
    } else if (!isSourceFile(path) || entries.every(({ kind }) => kind === "submodule"))
      settle(isTest ? "test" : "not source");
    else if (!entries.every(isRegular) && !isTest && !inquiry.isIgnored(path)) {
      settle("unverified", `${path} is a link, and what it leads to cannot be checked.`);
    } else if (!entries.every(isRegular)) settle(isTest ? "test" : "skipped");
    else if (withoutProbe([path]).length > 0 && !inquiry.options.testCommand) {
      if (isTest || inquiry.isIgnored(path)) settle(isTest ? "test" : "skipped");
      else if (isAside) settle("not source");
      else if (
        !before.has(path) &&
        !layoutOf(path).affectsOld(path, textOf(inquiry, after, path) ?? "", [...before.keys()])
      )
        settle("added");
      else
        settle(
          "unverified",
          `Only a test command can check ${path}. Set test_command in xiyou.yaml, or give --test-command.`,
        );
    } else if (
      !isAside &&
      before.has(path) &&
      withoutProbe([path]).length > 0 &&
      starts(inquiry.options.testCommand, path)
    ) {
      settle("unverified", `The test command starts ${path}, so it cannot judge that file. The base's version ran.`);
    } else {
      const [old, fresh] = [textOf(inquiry, before, path), textOf(inquiry, after, path)];
      if (old !== undefined && fresh !== undefined && (await isCosmetic(path, old, fresh)))
        settle(isTest ? "test" : "same");
      else sorted.open.push(path);
    }
  }
  const code = sorted.open.filter((path) => !belongsToTests(path)).map((path) => textOf(inquiry, after, path) ?? "");
  sorted.data = changed.filter(
    (path) =>
      !before.has(path) &&
      isRegular(after.get(path)) &&
      ![isSourceFile, isSecretFile, isTestSetting, isSetting].some((is) => is(path)) &&
      code.some((text) => text.includes(posix.parse(path).name)),
  );
  sorted.editedData = changed.filter(
    (path) =>
      [before, after].every((version) => isRegular(version.get(path))) &&
      ![isSourceFile, belongsToTests, isSetting].some((is) => is(path)) &&
      code.some((text) => ['"', "'"].some((quote) => text.includes(posix.basename(path) + quote))),
  );
  return sorted;
}

/** Undefined for a file that is absent, or no text that xiyou can read. */
export function textOf({ read }: Inquiry, version: Version, path: ProjectPath): string | undefined {
  if (!isRegular(version.get(path))) return undefined;
  const bytes = read(version, path);
  try {
    return candidateText(path, bytes);
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}

/** The manifest of a package that is new as a whole has no callers yet. */
function repointedIn(inquiry: Inquiry, { before, after }: Span, path: ProjectPath): string[] {
  const settings = repointed(path, () => [before, after].map((version) => textOf(inquiry, version, path) ?? ""));
  const folder = path.replace(/[^/]*$/, "");
  const layout = layoutOf(path.endsWith(".json") ? "index.js" : "setup.py");
  const isOld = (): boolean =>
    before.has(path) || [...before.keys()].some((file) => file.startsWith(folder) && layout.isSource(file));
  return settings.length > 0 && isOld() ? settings : [];
}

/** Whether a shell line runs this file, by itself or through an interpreter. */
function starts(command: string = "", path: ProjectPath): boolean {
  const start =
    /^\s*(?:\w+=\S*\s+)*(?:(?:(?:ba|z|da)?sh|pwsh|ruby|perl|php|lua|Rscript|julia|source|\.)\s+(?:-\S+\s+)*)?(\S+)/;
  return command.split(/[;&|()\n]+/).some((part) => {
    const program = posix.normalize(start.exec(part)?.[1]?.replace(/["']/g, "") ?? "");
    // The line may change its folder first.
    return program === path || (/\bcd\s/.test(command) && path.endsWith(`/${program}`));
  });
}

/** The wrappers that Gradle and Maven generate are tooling. */
function isScript({ read }: Inquiry, version: Version, path: ProjectPath): boolean {
  const isBare = /(^|\/)(?!(gradlew|mvnw)$)[^./]+$/.test(path) && !isSourceFile(path);
  return isBare && isRegular(version.get(path)) && read(version, path).toString("latin1", 0, 2) === "#!";
}

/** A test runner would read these, so new ones could turn the base's tests off. */
function isSetting(path: ProjectPath): boolean {
  return /(^|\/)(\.[^/]*|pyproject\.toml|setup\.cfg|tox\.ini|package\.json)$/.test(path);
}
