import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { getMimeType } from "hono/utils/mime";
import type { Queue } from "../queue/types.ts";
import { about } from "../run/about.ts";
import { asset } from "../run/assets.ts";
import { UsageError } from "../run/errors.ts";
import { realPath } from "../run/files.ts";
import { messageOf } from "../run/machine-faults.ts";
import { type ModelOptions, type RefactorOptions, splitModels } from "../run/options.ts";
import type { Failure, Project } from "./api.ts";
import type { WebContext } from "./context.ts";
import { designRoutes } from "./design.ts";
import { readIn } from "./files.ts";
import { guard } from "./guard.ts";
import type { Jobs } from "./jobs.ts";
import { runRoutes } from "./run-routes.ts";
import { Runs } from "./runs.ts";
import { taskRoutes } from "./task-routes.ts";

/** What the server's flags give to every run. */
export type RunFlags = ModelOptions & Partial<RefactorOptions> & { model?: string };

interface Setting {
  root: string;
  port: number;
  token: string;
  flags: RunFlags;
  jobs: Jobs;
  queue: Queue;
  queueUrl?: string;
}

const mostBodyBytes: number = 1024 * 1024;

export function createApp({ root, port, token, flags, jobs, queue, queueUrl }: Setting): Hono {
  const runs = new Runs(root, jobs);
  const web = contextOf(root, flags, runs, jobs);
  const project: Project = {
    root,
    version: about().version,
    mind: flags.agentCommand ? "agent" : flags.model && flags.model !== "none" ? "model" : "embedded",
    model: flags.model,
  };

  const app = new Hono();
  app.use(guard(token, port));
  app.use(bodyLimit({ maxSize: mostBodyBytes, onError: (c) => c.json({ error: "The request is over 1 MB." }, 413) }));
  app.get("/api/project", (c) => c.json(project));
  app.route("/", runRoutes(web, runs, jobs));
  app.route("/", designRoutes(web));
  app.route("/", taskRoutes(queue, root, queueUrl));
  app.get("*", async (c) => {
    const name = c.req.path.slice(1) || "index.html";
    const bytes = await readIn(realPath(asset("dist", "web")), name);
    return bytes ? c.body(new Uint8Array(bytes), 200, { "Content-Type": getMimeType(name) ?? "" }) : c.notFound();
  });
  app.notFound((c) => c.json({ error: `There is nothing at ${c.req.path}.` } satisfies Failure, 404));
  app.onError((error, c) => {
    const status = error instanceof HTTPException ? error.status : error instanceof UsageError ? 400 : 500;
    return c.json({ error: status === 500 ? messageOf(error) : error.message } satisfies Failure, status);
  });
  return app;
}

function contextOf(root: string, flags: RunFlags, runs: Runs, jobs: Jobs): WebContext {
  const [models, granted] = splitModels(flags);
  return {
    root,
    folderOf: (id) => runs.folderOf(id),
    isBusy: (id) => runs.isBusy(id),
    async start({ call, options }): Promise<string> {
      if (call !== "resume") return jobs.start({ call, options: { ...options, ...granted, cwd: root } }, models);
      // A run is resumed with the mind and the sandbox that it began with.
      const hasModel = (await runs.manifest(String(options.run)))?.options.hasModel;
      return jobs.start({ call, options: { ...options, cwd: root } }, hasModel ? models : {});
    },
  };
}
