import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import * as z from "zod";
import { planTask } from "../plan/index.ts";
import { taskFileOf } from "../plan/task-file.ts";
import { toNewTasks } from "../queue/task-file.ts";
import type { Queue } from "../queue/types.ts";
import { UsageError } from "../run/errors.ts";
import { storedFiles } from "../run/runs.ts";
import { userName } from "../run/user-settings.ts";
import type { TaskDetail } from "./api.ts";
import { bodyOf } from "./body.ts";
import { download } from "./files.ts";

const planning = z.strictObject({
  text: z.string().trim().min(1),
  flow: z.enum(["simple", "full", "advanced"]).optional(),
  priority: z.enum(["P0", "P1", "P2", "P3"]).optional(),
});
const adding = z.strictObject({ tasks: z.array(z.unknown()).min(1) });

export function taskRoutes(queue: Queue, root: string, url?: string): Hono {
  const app = new Hono().basePath("/api");
  const add = async (objects: unknown[]): Promise<object> => {
    return { tasks: await queue.add(await toNewTasks(objects, root, { url })) };
  };

  app.post("/plan", async (c) => {
    const { text, flow } = await bodyOf(c, planning);
    return c.json(planTask(text, root, { flow }));
  });

  app.post("/plan/queue", async (c) => {
    const { text, flow, priority } = await bodyOf(c, planning);
    return c.json(await add([{ ...taskFileOf(planTask(text, root, { flow })), priority }]));
  });

  app.get("/tasks", async (c) => c.json({ tasks: await queue.list(), counts: await queue.counts() }));
  app.post("/tasks", async (c) => c.json(await add((await bodyOf(c, adding)).tasks)));

  app.get("/tasks/:id", async (c) => {
    const task = await queue.get(c.req.param("id")).catch((error: unknown) => {
      throw error instanceof UsageError ? new HTTPException(404, { message: error.message }) : error;
    });
    const files: string[] = [];
    for (const name of storedFiles) if (await queue.file(task.task_id, name)) files.push(name);
    return c.json({ task, transitions: await queue.transitions(task.task_id), files } satisfies TaskDetail);
  });

  app.get("/tasks/:id/files/:name", async (c) => {
    const { id, name } = c.req.param();
    return download(c, name, await queue.file(id, name));
  });

  app.post("/tasks/:id/approve", async (c) => c.json(await queue.approve(c.req.param("id"), userName())));
  app.post("/tasks/:id/retry", async (c) => c.json(await queue.retry(c.req.param("id"))));
  app.post("/tasks/:id/cancel", async (c) => c.json(await queue.cancel(c.req.param("id"))));
  return app;
}
