import { Annotation, END, START, StateGraph } from "@langchain/langgraph";
import type { ProjectPath } from "../languages/types.ts";
import type { RoleName } from "../run/events.ts";
import type { Agent, Callee } from "./agent.ts";
import type { Role } from "./permissions.ts";

/** All that a subagent is told. */
export interface TaskCard {
  files: ProjectPath[];
}

/** All that comes back: never contents, only where they are. */
export interface Announcement<Paths = unknown> {
  status: "done" | "nothing" | "failed";
  summary: string;
  paths: Paths;
  /** No news to the user, whom the master tells what came of it. */
  isRoutine?: boolean;
}

type Task = (card: never, agent: Agent) => Promise<Announcement>;

type Callees<Tasks extends Record<string, Task>> = {
  [Name in keyof Tasks]: Callee<Parameters<Tasks[Name]>[0], Awaited<ReturnType<Tasks[Name]>>>;
};

const State = Annotation.Root({
  task: Annotation<string>,
  card: Annotation<TaskCard>,
  announcement: Annotation<Announcement>,
});

/** A role as a subgraph with a state of its own, and a node for each of its tasks. */
export function subagent<Tasks extends Record<string, Task>>(given: RoleName | Role, tasks: Tasks): Callees<Tasks> {
  const role = typeof given === "string" ? given : given.name;
  const builder = new StateGraph<typeof State, typeof State.State, typeof State.Update, string>(State);
  for (const [task, work] of Object.entries(tasks)) {
    builder.addNode(task, async ({ card }, { context }) => ({
      announcement: await work(card as never, (context as { agent: Agent }).agent),
    }));
    builder.addEdge(task, END);
  }
  builder.addConditionalEdges(START, ({ task }) => task, Object.keys(tasks));
  // The parent's checkpoint holds the announcement. The card and the work stay out of it.
  const graph = builder.compile({ name: role, checkpointer: false });

  const callee = (task: string): Callee<TaskCard, Announcement> => ({
    name: role,
    role: given,
    async run(card: TaskCard, agent: Agent): Promise<Announcement> {
      const about = { role, stack: agent.stack, task };
      agent.stage.events.emit({ type: "spawn", ...about, files: card.files });
      const { announcement } = await graph.invoke({ task, card }, { context: { agent } });
      agent.stage.events.emit({ type: "announcement", ...about, ...announcement });
      return announcement;
    },
  });
  return Object.fromEntries(Object.keys(tasks).map((task) => [task, callee(task)])) as Callees<Tasks>;
}
