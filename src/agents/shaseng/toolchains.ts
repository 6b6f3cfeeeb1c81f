import type { Findings } from "../../explore/types.ts";
import { byAdapter } from "../../languages/adapter.ts";
import type { ProjectPath, Workspace } from "../../languages/types.ts";
import type { RunRecord } from "../../run/record.ts";

export function toolchainsOf(workspace: Workspace, files: ProjectPath[]): Pick<RunRecord, "toolchain" | "toolchains"> {
  const toolchains = byAdapter(files).flatMap(([{ name, runtime }]) =>
    runtime ? { ...runtime(workspace), testFramework: workspace.testFrameworks[name] } : [],
  );
  return { toolchain: toolchains[0], toolchains };
}

/** One for each language that has a saved test. */
export function savedTestCommands(workspace: Workspace, folder: string, findings: Findings[]): string[][] {
  const tested = findings.filter(({ testNames }) => testNames.length > 0);
  const savedFor = (files: ProjectPath[]): string[] =>
    tested.flatMap(({ file, tests }) => (files.includes(file) ? tests.map(({ path }) => path) : []));
  return byAdapter(tested.map(({ file }) => file)).flatMap(([{ rerun }, files]) =>
    rerun ? [rerun(workspace, folder, savedFor(files))] : [],
  );
}

export function projectTestCommands(workspace: Workspace, tests: ProjectPath[]): string[][] {
  return byAdapter(tests).flatMap(([{ rerunProject }, own]) => (rerunProject ? [rerunProject(workspace, own)] : []));
}
