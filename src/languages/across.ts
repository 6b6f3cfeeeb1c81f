import { type Adapter, byAdapter, type SyntaxFault } from "./adapter.ts";
import type { JobContext, ProjectPath, Sources, Workspace } from "./types.ts";

// The adapters' questions, for files in any mix of languages.

export function relatedTests(workspace: Workspace, files: ProjectPath[], most?: number): Promise<ProjectPath[]> {
  return fromEach(files, (adapter, own) => adapter.relatedTests(workspace, own, most));
}

export async function importersOf(workspace: Workspace, files: ProjectPath[]): Promise<Set<ProjectPath>> {
  return new Set(await fromEach(files, (adapter, own) => adapter.importersOf(workspace, own)));
}

export function withSameTree(context: JobContext, before: Sources, after: Sources): Promise<ProjectPath[]> {
  return fromEach(Object.keys(before), (adapter, own) => adapter.withSameTree(context, pick(before, own), after));
}

export function checkSyntax(context: JobContext, sources: Sources): Promise<SyntaxFault[]> {
  return fromEach(Object.keys(sources), (adapter, own) => adapter.checkSyntax(context, pick(sources, own)));
}

export function pick(sources: Sources, files: ProjectPath[]): Sources {
  const wanted = new Set(files);
  return Object.fromEntries(Object.entries(sources).filter(([file]) => wanted.has(file)));
}

async function fromEach<T>(
  files: ProjectPath[],
  ask: (adapter: Adapter, own: ProjectPath[]) => Iterable<T> | Promise<Iterable<T>>,
): Promise<T[]> {
  const answers = await Promise.all(byAdapter(files).map(([adapter, own]) => ask(adapter, own)));
  return answers.flatMap((answer) => [...answer]);
}
