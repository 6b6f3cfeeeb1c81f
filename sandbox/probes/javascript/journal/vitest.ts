import { ended, hasEnded, idOf, record } from "./record.ts";

/** A file, a suite or a test. */
interface Task {
  type: string;
  name: string;
  filepath?: string;
  file: Task;
  suite?: Task;
  tasks?: Task[];
  concurrent?: boolean;
  result?: { state: string; errors?: unknown[] };
}

const ids: WeakMap<Task, string> = new WeakMap();

/** Vitest 3 and later call the first three, and earlier ones the last two. */
export class VitestReporter {
  onTestCaseResult({ task }: { task: Task }): void {
    report(task);
  }

  onTestModuleEnd({ task }: { task: Task }): void {
    report(task);
  }

  onTestRunEnd(modules: { task: Task }[], errors: unknown[]): void {
    this.onFinished(
      modules.map(({ task }) => task),
      errors,
    );
  }

  onTaskUpdate(): void {
    record({ event: "alive" });
  }

  onFinished(files: Task[] = [], errors: unknown[] = []): void {
    for (const file of files) report(file);
    for (const error of errors) console.error(Object(error).stack ?? error);
    record({ event: "finished" });
  }
}

/** In a worker, which the reporter hears from only later. */
export function runningVitestTest(): string | undefined {
  const task: Task | undefined = Reflect.get(globalThis, "__vitest_worker__")?.current;
  return task?.type === "test" && !task.concurrent ? idOfTask(task) : undefined;
}

function report(task: Task): void {
  const { state, errors = [] } = task.result ?? {};
  const id = idOfTask(task);
  for (const inner of task.tasks ?? []) report(inner);
  if (hasEnded(id) || (task.tasks && errors.length === 0)) return;
  ended(id, state === "pass" ? "passed" : state === "fail" ? "failed" : "skipped", errors);
}

function idOfTask(task: Task): string {
  const id = ids.get(task) ?? idOf(task.filepath ?? task.file.filepath ?? "", titlesOf(task));
  ids.set(task, id);
  return id;
}

function titlesOf(task: Task): string[] {
  // Vitest 1 puts a suite without a name around the tests of a file.
  if (task.filepath || (!task.name && !task.suite)) return [];
  const parent = task.suite ?? task.file;
  const earlier = parent.tasks?.filter(({ name }) => name === task.name).indexOf(task) ?? 0;
  return [...titlesOf(parent), earlier > 0 ? `${task.name} #${earlier + 1}` : task.name];
}
