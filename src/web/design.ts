import { type Context, Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import * as z from "zod";
import { withCondition } from "../phases/items.ts";
import { loadLedger, phaseRecords } from "../phases/ledger.ts";
import { reopenPhase } from "../phases/owner.ts";
import { UsageError } from "../run/errors.ts";
import { checked } from "../run/schemas.ts";
import type { WebContext } from "./context.ts";
import type { Design, Tab } from "./design/api.ts";
import { tabsOf } from "./design/tabs.ts";
import { viewOf } from "./design/view.ts";
import { readIn } from "./files.ts";

const onTab = z.strictObject({ tab: z.string() });
const revision = onTab.extend({ phase: z.string(), instruction: z.string().min(1), filter: z.string().optional() });

/** The tabs of a skill's run, and what their owner can do there. */
export function designRoutes(web: WebContext): Hono {
  const app = new Hono().basePath("/api/runs/:id/design");
  const idOf = (context: Context): string => context.req.param("id") ?? "";

  function designOf(id: string): Design {
    const [ledger, isBusy] = [loadLedger(web.folderOf(id)), web.isBusy(id)];
    return { skill: ledger.skill, goal: ledger.goal, isBusy, tabs: tabsOf(phaseRecords(ledger), isBusy) };
  }

  function action<Schema extends typeof onTab | typeof revision>(
    name: string,
    schema: Schema,
    act: (run: { name: string; workDir: string }, tab: Tab, body: z.output<Schema>) => unknown,
  ): void {
    app.post(`/${name}`, async (context) => {
      const id = idOf(context);
      const body = checked(schema, await context.req.json().catch(() => undefined), name);
      const { skill, isBusy, tabs } = designOf(id);
      const tab = tabs.find((each) => each.name === body.tab);
      if (!tab) throw new UsageError(`This run has no tab "${body.tab}".`);
      const obstacle = isBusy ? "The run is at work. Wait for it, or cancel it." : tab.gate;
      if (obstacle) throw new HTTPException(409, { message: obstacle });
      await act({ name: skill, workDir: web.folderOf(id) }, tab, body);
      return context.json(designOf(id));
    });
  }

  app.get("/", (context) => context.json(designOf(idOf(context))));
  app.get("/view", async (context) => {
    const path = context.req.query("path") ?? "";
    const bytes = path.startsWith("versions/") ? await readIn(web.folderOf(idOf(context)), path) : undefined;
    if (!bytes) throw new HTTPException(404, { message: "No such artifact." });
    return context.json(viewOf(path, bytes));
  });
  action("run", onTab, (run, tab) => web.start({ call: "runSkill", options: { ...run, until: tab.name } }));
  action("reopen", onTab, ({ workDir }, tab) => reopenPhase(workDir, tab.name));
  action("complete", onTab, ({ workDir }, tab) =>
    web.start({ call: "completePhase", options: { workDir, phase: tab.name } }),
  );
  action("revise", revision, (run, tab, { phase, instruction, filter = "" }) => {
    if (!tab.phases.some(({ name }) => name === phase)) throw new UsageError(`${tab.name} has no phase "${phase}".`);
    const conditions = filter.split(/[,，]/).filter((each) => each.trim());
    const within = conditions.length > 0 ? conditions.reduce(withCondition, {}) : undefined;
    return web.start({
      call: "runSkill",
      options: { ...run, revise: phase, until: tab.name, instruction, filter: within },
    });
  });
  return app;
}
