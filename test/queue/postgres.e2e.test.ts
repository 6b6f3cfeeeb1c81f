import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { emptyCheckpoint } from "@langchain/langgraph";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { newTask } from "../../bench/queue/tasks.ts";
import { openQueue } from "../../src/queue/index.ts";
import type { Carried, Claim, Queue } from "../../src/queue/types.ts";
import { endingOfError } from "../../src/queue/worker/ending.ts";
import { EventLog } from "../../src/run/events.ts";
import { loadManifest } from "../../src/run/manifest.ts";
import { WorkFolder } from "../../src/run/work-folder.ts";
import { queueContract } from "./contract.ts";
import { ask, hasPostgres, password, startPostgres } from "./postgres-server.ts";
import { survive } from "./survive.ts";

describe.skipIf(!hasPostgres)("the queue in PostgreSQL", () => {
  let server: Awaited<ReturnType<typeof startPostgres>>;
  let top: string;
  const opened: Queue[] = [];
  const folder = () => mkdtempSync(join(top, "m-"));
  const open = async (url: string) => {
    const queue = await openQueue({ root: folder(), url });
    opened.push(queue);
    return queue;
  };
  beforeAll(async () => {
    top = realpathSync(mkdtempSync(join(tmpdir(), "xiyou-machines-")));
    server = await startPostgres();
  });
  afterAll(async () => {
    await Promise.all(opened.map((queue) => queue.close()));
    await server?.stop();
    rmSync(top, { recursive: true });
  });

  describe("keeps the contract", () => queueContract(() => server.database()));

  it("loses and repeats nothing through kills and a crash of the server", async () => {
    await survive({ root: folder(), url: await server.database(), during: server.restart });
  });

  it("is set up once by machines that start together, and hands out what pg-boss holds", async () => {
    const url = await server.database();
    const queues = await Promise.all([1, 2, 3, 4].map(() => open(url)));
    await queues[0].add(["a", "b", "c", "d", "e"].map((id) => newTask(id)));
    await ask(url, "DELETE FROM xiyou_boss.job WHERE data->>'id' = 'a'");
    const claims = await Promise.all(queues.map((queue) => queue.claim("w", 60_000)));
    expect(claims.map((claim) => claim.task.task_id).sort()).toEqual(["b", "c", "d", "e"]);
    await Promise.all(queues.map((queue, index) => queue.carry(claims[index], { root: top, workDir: folder() })));
    expect(await ask(url, "SELECT * FROM xiyou_boss.job")).toEqual([]);
  });

  it("does not repeat a transaction whose commit went unanswered", async () => {
    const [url, between] = [await server.database(), mkdtempSync("/tmp/xiyou-relay-")];
    let isArmed = false;
    const relay = createServer((near) => {
      const far = connect(server.socket);
      near.on("data", (bytes) => {
        if (isArmed && bytes.includes("COMMIT\0")) {
          isArmed = false;
          far.unpipe(near).once("data", () => near.destroy());
          far.resume();
        }
      });
      near.pipe(far).pipe(near);
      near.on("close", () => far.destroy());
    }).listen(join(between, ".s.PGSQL.5432"));
    await once(relay, "listening");
    const queue = await openQueue({ root: folder(), url: url.replace(dirname(server.socket), between) });
    try {
      await queue.add([newTask("a"), newTask("b")]);
      isArmed = true;
      expect((await queue.claim("w", 60_000))?.task.task_id).toBe("a");
      expect({ isArmed, ...(await queue.counts()) }).toEqual({ isArmed: false, running: 1, ready: 1 });
    } finally {
      await queue.close();
      await once(relay.close(), "close");
      rmSync(between, { recursive: true });
    }
  });

  it("names what is wrong with a URL, and never its password", async () => {
    const url = await server.database();
    const cases = [
      [url.replace(password, `${password}!`), /password authentication failed/],
      [url.replace(/queue_\d+/, "absent"), /database "absent" does not exist/],
      [url.replace(dirname(server.socket), top), /ENOENT/],
      [url.replace(password, `12/${password}`), /percent-encode/],
      [`postgres://xiyou:${password}@[/queue`, /Invalid URL/],
    ] as const;
    for (const [wrong, cause] of cases) {
      const error = await open(wrong).catch((thrown) => thrown);
      expect(error).toMatchObject({ name: "UsageError", message: expect.stringMatching(cause) });
      // A server that does not answer may be restarting, which must not fail a task.
      expect(endingOfError(error).outcome === "released").toBe(cause.source === "ENOENT");
      expect(error.stack).not.toContain(password);
    }
  });

  describe("a run that travels", () => {
    const thread = { configurable: { thread_id: "run-1" } };
    const manifestName = ".xiyou-state/run.json";
    const noteName = ".xiyou-state/notes/bajie/found.json";

    async function machine(queue: Queue) {
      const root = join(folder(), 'a "project"');
      const workDir = join(root, ".xiyou", "work");
      const claim = (await queue.claim("w", 60_000)) as Claim;
      const carried = (await queue.carry?.(claim, { root, workDir })) as Carried;
      const write = (name: string, text: string) => {
        mkdirSync(dirname(join(workDir, name)), { recursive: true });
        writeFileSync(join(workDir, name), text);
      };
      const save = (values: Record<string, unknown>) => {
        const versions = Object.fromEntries(Object.keys(values).map((key) => [key, Math.random()]));
        const checkpoint = { ...emptyCheckpoint(), channel_values: values, channel_versions: versions };
        return carried.checkpointer.put(thread, checkpoint, { source: "loop", step: 1, parents: {} }, versions);
      };
      const read = (name: string) => readFileSync(join(workDir, name), "utf8");
      return { ...carried, claim, root, workDir, write, save, read };
    }

    async function afterADeath(values: object = {}, note: object = {}) {
      const url = await server.database();
      const queue = await open(url);
      await queue.add([newTask("a", { workflow: "refactor" })]);
      const first = await machine(queue);
      const { root, workDir } = first;
      const rights = { agentCommand: "theirs", sandbox: false, allowNetwork: true, allowRead: ["home"], env: ["KEY"] };
      const options = { cwd: root, paths: ["a.py"], seed: 7, python: "theirs", ...rights };
      const models = { model: "openai:theirs" };
      const manifest = { formatVersion: 1, workflow: "refactor", id: "run-1", root, workDir, options, models };
      first.write(manifestName, JSON.stringify(manifest));
      first.write(noteName, JSON.stringify({ folder: join(workDir, "code"), inputs: [["/", "../x"]], ...note }));
      first.write("code/a.py", `HOME = "${root}/"`);
      first.write("code/gone.py", "");
      await first.save({});
      rmSync(join(workDir, "code/gone.py"));
      await first.save({ note: join(workDir, noteName), ...values });
      await queue.expire("w");
      return { url, queue, first, second: await machine(queue) };
    }

    it("arrives with this machine's paths and rights, and shuts the earlier worker out", async () => {
      const { url, queue, first, second } = await afterADeath();
      first.write("code/late.py", "");
      await expect(first.save({ note: "late" })).rejects.toThrow("no longer holds the task a");
      await expect(first.checkpointer.putWrites(thread, [["note", "late"]], "t")).rejects.toThrow("no longer holds");
      await expect(first.forget()).rejects.toThrow("no longer holds");

      expect(await second.restore({ options: { agentCommand: "ours" } })).toBe(true);
      const { root, workDir } = second;
      const { options, models } = await loadManifest(workDir);
      expect({ ...options, models }).toEqual({ cwd: root, workDir, paths: ["a.py"], seed: 7, agentCommand: "ours" });
      expect((await second.checkpointer.get(thread))?.channel_values).toEqual({ note: join(workDir, noteName) });
      expect(JSON.parse(second.read(noteName)).folder).toBe(join(workDir, "code"));
      expect(second.read("code/a.py")).toBe(first.read("code/a.py"));
      expect(["late", "gone"].filter((name) => existsSync(join(workDir, `code/${name}.py`)))).toEqual([]);
      // A fresh run accepts the folder as xiyou's own.
      const work = new WorkFolder(workDir);
      await work.claim([], new EventLog()).finally(() => work.close());

      await queue.finish(second.claim, { outcome: "delivered", reason: "So." });
      await queue.add([newTask("b")]);
      await machine(queue);
      expect(await ask(url, "SELECT 1 FROM xiyou.carried_files UNION SELECT 1 FROM xiyou.checkpoints")).toEqual([]);
    });

    it("is not restored if it leads out of its folders", async () => {
      const renamed = await afterADeath();
      await ask(renamed.url, "UPDATE xiyou.carried_files SET name = '../escaped' WHERE name = 'code/a.py'");
      const others = [
        await afterADeath({ note: join(top, "elsewhere.json") }),
        await afterADeath({ batch: { files: ["../a.py"] } }),
        await afterADeath({}, { tests: [{ path: "../../test_a.py" }] }),
      ];
      for (const { second } of [renamed, ...others]) {
        expect(await second.restore({ options: {} })).toBe(false);
        expect(existsSync(second.root)).toBe(false);
      }
    });
  });
});
