import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { resolve } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { openQueue } from "../queue/index.ts";
import { UsageError } from "../run/errors.ts";
import { realPath } from "../run/files.ts";
import { findRoot } from "../run/workspace/index.ts";
import { createApp, type RunFlags } from "./app.ts";
import { Jobs } from "./jobs.ts";

export interface ServeOptions extends RunFlags {
  cwd: string;
  port: number;
  queueUrl?: string;
}

interface Served {
  url: string;
  port: number;
  token: string;
  /** Stops the runs that it started, so that they can be resumed, and then the server. */
  close(): Promise<void>;
}

/** Serves the page on loopback. */
export async function serve({ cwd, port: wanted, queueUrl, ...given }: ServeOptions): Promise<Served> {
  const root = realPath(findRoot(cwd, cwd));
  // Runs start from the root, and the flags' paths lead from where they were typed.
  const flags = {
    ...given,
    allowRead: given.allowRead?.map((path) => resolve(cwd, path)),
    python: given.python?.includes("/") ? resolve(cwd, given.python) : given.python,
  };
  const queue = await openQueue({ root, url: queueUrl });
  const server = createServer();
  try {
    await once(server.listen(wanted, "127.0.0.1"), "listening");
  } catch (error) {
    await queue.close();
    throw new UsageError(
      `Cannot use port ${wanted}: ${(error as Error).message}. Choose another, or --port 0 for any.`,
    );
  }
  const { port } = server.address() as AddressInfo;
  const [token, jobs] = [randomBytes(24).toString("hex"), new Jobs()];
  const app = createApp({ root, port, token, flags, jobs, queue, queueUrl });
  server.on("request", getRequestListener(app.fetch));
  return {
    url: `http://127.0.0.1:${port}/?token=${token}`,
    port,
    token,
    async close(): Promise<void> {
      await jobs.close();
      server.close().closeAllConnections();
      await queue.close();
    },
  };
}
