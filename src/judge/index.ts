import { pick } from "../languages/across.ts";
import { type Adapter, adapterOf, byAdapter } from "../languages/adapter.ts";
import type { JobContext, ProjectPath } from "../languages/types.ts";
import { sum } from "../run/collections.ts";
import { createCommandJudge } from "./by-command.ts";
import { combine } from "./combine.ts";
import { createJudge, type Judge } from "./judge.ts";
import type { Judgement } from "./types.ts";

export type { Judge } from "./judge.ts";

/** Returns at once, while the test runners for these files warm up in the sandbox. Each language is judged on its own. */
export function openJudge(context: JobContext, files: ProjectPath[]): Judge {
  const judges = new Map<Adapter, Judge>();
  function judgeOf(adapter: Adapter): Judge {
    const create = adapter.open ? createJudge : createCommandJudge;
    const judge = judges.get(adapter) ?? create(context, adapter.openRunner(context));
    judges.set(adapter, judge);
    return judge;
  }
  const own = (adapter: Adapter, paths: ProjectPath[]): ProjectPath[] =>
    paths.filter((path) => adapterOf(path) === adapter);
  for (const [adapter] of byAdapter(files)) judgeOf(adapter);

  return {
    baseline(projectTests, testCommand) {
      const all = [...judges].map(([adapter, judge]) => judge.baseline(own(adapter, projectTests), testCommand));
      const summary = Promise.all(all).then((each) => ({
        passed: sum(each, ({ passed }) => passed),
        setAside: each.flatMap(({ setAside }) => setAside),
      }));
      // A caller that only wants the head start need not wait for it.
      summary.catch(() => {});
      return summary;
    },
    async judge(request) {
      const { candidate, findings, projectTests } = request;
      const judgements: Judgement[] = [];
      for (const [adapter, subjects] of byAdapter([...Object.keys(candidate), ...findings.map(({ file }) => file)])) {
        const part = {
          candidate: pick(candidate, subjects),
          findings: findings.filter(({ file }) => subjects.includes(file)),
          projectTests: own(adapter, projectTests),
        };
        judgements.push(await judgeOf(adapter).judge({ ...request, ...part }));
      }
      return combine(judgements);
    },
    close: async () => void (await Promise.all([...judges.values()].map((judge) => judge.close()))),
  };
}
