import { readFile } from "node:fs/promises";
import { relative } from "node:path";
import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { streamSSE } from "hono/streaming";
import * as z from "zod";
import { filesUnder } from "../run/files.ts";
import { refuseNewerRun } from "../run/formats.ts";
import type { RunDetail } from "./api.ts";
import { bodyOf } from "./body.ts";
import type { WebContext } from "./context.ts";
import { diffOf } from "./diff.ts";
import { download, fileIn, jsonIn } from "./files.ts";
import type { Jobs } from "./jobs.ts";
import { streamRun } from "./live.ts";
import { reportForPage } from "./report.ts";
import type { Runs } from "./runs.ts";
import { jobFor, startRun } from "./start-run.ts";

const answer = z.strictObject({ id: z.string(), text: z.string().default(""), yes: z.boolean().optional() });
const approval = z.strictObject({ approved: z.boolean() });

export function runRoutes(web: WebContext, runs: Runs, jobs: Jobs): Hono {
  const app = new Hono().basePath("/api/runs");
  const resume = (id: string, replies: object = {}): Promise<string> =>
    web.start({ call: "resume", options: { run: web.folderOf(id), ...replies } });

  app.get("/", async (c) => c.json({ runs: await runs.list() }));
  app.post("/", async (c) => c.json(await runs.summary(await web.start(jobFor(await bodyOf(c, startRun), web.root)))));

  app.get("/:id", async (c) => {
    const run = await runs.summary(c.req.param("id"));
    const folder = runs.find(run.id);
    if (folder) refuseNewerRun(folder);
    const files = folder ? await filesOf(folder) : [];
    const record = folder ? await jsonIn<RunDetail["record"]>(folder, "result.json") : undefined;
    return c.json({
      ...run,
      record,
      report: record && reportForPage(record),
      files,
      charts: files.filter((file) => /^charts\/.*\.(png|svg)$/.test(file)),
      zip: files.find((file) => /^[^/]+\.zip$/.test(file)),
    } satisfies RunDetail);
  });

  app.get("/:id/diff", async (c) => c.json({ files: await diffOf(web.folderOf(c.req.param("id"))) }));

  app.get("/:id/events", async (c) => {
    const { id } = await runs.summary(c.req.param("id"));
    return streamSSE(c, (stream) => streamRun(stream, runs, id, c.req.header("Last-Event-ID")));
  });

  app.get("/:id/files/:path{.+}", async (c) => {
    const path = c.req.param("path");
    const isHidden = path.startsWith(".") || /%2f/i.test(c.req.url);
    const file = isHidden ? undefined : fileIn(web.folderOf(c.req.param("id")), path.split("/"));
    return download(c, path, file === undefined ? undefined : await readFile(file));
  });

  app.post("/:id/answer", async (c) => {
    const reply = await bodyOf(c, answer);
    const { id, question } = await runs.summary(c.req.param("id"));
    if (question?.id !== reply.id) refuse(`Run ${id} does not wait at the question "${reply.id}".`);
    if (runs.isBusy(id)) refuse(`Run ${id} asks this where it was started. Answer it there.`);
    return c.json(await runs.summary(await resume(id, { answers: { [reply.id]: reply.text }, yes: reply.yes })));
  });

  app.post("/:id/resume", async (c) => {
    const { id, canResume } = await runs.summary(c.req.param("id"));
    if (!canResume) refuse(`Run ${id} cannot be resumed here.`);
    return c.json(await runs.summary(await resume(id)));
  });

  app.post("/:id/approve", async (c) => {
    const { approved } = await bodyOf(c, approval);
    const { id } = await runs.summary(c.req.param("id"));
    const job = jobs.find(id);
    if (!job?.approval) refuse(`Run ${id} does not wait for approval.`);
    await job.approve(approved);
    return c.json(await runs.summary(id));
  });

  app.post("/:id/cancel", async (c) => {
    const { id } = await runs.summary(c.req.param("id"));
    const job = jobs.find(id);
    if (!job || job.isOver)
      refuse(`This server is not running ${id}. Stop it where it was started, or cancel its task.`);
    await job.stop();
    return c.json(await runs.summary(id));
  });
  return app;
}

async function filesOf(folder: string): Promise<string[]> {
  const paths = await filesUnder(folder, (name) => name.startsWith("."));
  return paths.map((path) => relative(folder, path)).filter((path) => fileIn(folder, path.split("/")));
}

function refuse(message: string): never {
  throw new HTTPException(409, { message });
}
