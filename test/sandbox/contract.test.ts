import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { afterAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { createStage, NOBODY, processesMentioning } from "./stage.ts";

const stage = await createStage();
afterAll(() => rmSync(stage.path, { recursive: true }));

const users = process.getuid() === 0 ? [undefined, NOBODY] : [undefined];
const variants = [
  ...users.flatMap((uid) => [
    { backend: "bubblewrap", uid },
    { backend: "landlock", uid },
  ]),
  { backend: "landlock", abi: 1, uid: users.at(0) },
  { backend: "landlock", abi: 4, uid: users.at(-1) },
];

// Prints the names of the attempts that were let through.
const attempts = (table) => `
import json, os, socket
def works(code):
    try:
        exec(code)
        return True
    except OSError:
        return False
print(json.dumps([name for name, code in ${JSON.stringify(table)}.items() if works(code)]))`;

for (const { backend, abi, uid } of variants) {
  const { fault } = await stage.drive({ backend, abi }, uid);
  // A machine may lack a back end, but a canary that gets out is a failure everywhere.
  const absent = /not installed|bwrap: .*(namespace|permitted|denied)|no Landlock/.test(fault ?? "");
  const title = `${backend}${abi ? ` at ABI ${abi}` : ""} as ${uid ? "nobody" : "this user"}`;

  describe.skipIf(absent || process.platform !== "linux")(title, () => {
    const folder = (files = {}) => stage.folder(files, uid);
    const job = (code, { root = folder(), widening, hidden, ...launch } = {}) => {
      const scratch = join(root, "scratch");
      const command = ["/usr/bin/python3", "-c", code];
      return {
        backend,
        abi,
        widening,
        hidden,
        launch: { command, cwd: scratch, read: [], write: [scratch], ...launch },
      };
    };
    const python = (code, options) => stage.drive(job(code, options), uid);
    const printed = async (code, options) => {
      const { stdout, stderr, exitCode } = await python(code, options);
      expect({ stderr, exitCode }).toEqual({ stderr: "", exitCode: 0 });
      return JSON.parse(stdout);
    };

    it("passes its canary", () => expect(fault).toBeUndefined());

    it("reads only what is listed, and of a hidden project only what is listed inside it", async () => {
      const readable = ["tools/lib", "tools/apps/other", "tools/apps/project/.venv/lib", "allowed", "flat/lib.py"];
      const refused = ["unlisted", "tools/apps/project/.env", "tools/apps/project/main.py", "flat/.env"];
      const root = folder(Object.fromEntries([...readable, ...refused].map((path) => [path, "text"])));
      const at = (path) => join(root, path);
      symlinkSync(at("unlisted"), at("scratch/link"));
      symlinkSync("tools", at("alias"));
      const paths = [...readable, ...refused, "scratch/link", "alias/lib"];
      const table = Object.fromEntries(paths.map((path) => [path, `open("${at(path)}").read()`]));
      const read = await printed(attempts(table), {
        root,
        read: [at("alias"), at("tools/apps/project/.venv"), at("flat")],
        hidden: [at("tools/apps/project"), at("flat")],
        widening: { read: [at("allowed")] },
      });
      expect(read).toEqual([...readable, "alias/lib"]);
    });

    it("changes nothing outside the scratch folder", async () => {
      const root = folder({ "listed/file": "text" });
      const file = join(root, "listed/file");
      const before = statSync(file);
      const table = {
        scratch: 'open("new", "w").close()',
        append: `open("${file}", "a").write("more")`,
        create: `open("${root}/listed/new", "w")`,
        beside: `open("${root}/new", "w")`,
        remove: `os.remove("${file}")`,
        move: `os.rename("${file}", "moved")`,
        link: `os.link("${file}", "linked")`,
        truncate: `os.truncate("${file}", 0)`,
        truncateOnOpen: `os.open("${file}", os.O_RDONLY | os.O_TRUNC)`,
        chmod: `os.chmod("${file}", 0o600)`,
        chmodByLink: `os.symlink("${file}", "pointer"); os.chmod("pointer", 0o600)`,
        fchmod: `os.fchmod(os.open("${file}", os.O_RDONLY), 0o600)`,
        utime: `os.utime("${file}", (1, 1))`,
      };
      expect(await printed(attempts(table), { root, read: [join(root, "listed")] })).toEqual(["scratch"]);
      expect(statSync(file)).toMatchObject({ size: 4, mode: before.mode, mtimeMs: before.mtimeMs });
      expect(readdirSync(join(root, "listed"))).toEqual(["file"]);
    });

    it("reaches no listener, until the network is allowed", async () => {
      const root = folder({ "listed/file": "" });
      const read = [join(root, "listed")];
      const servers = [
        { port: 0, host: "127.0.0.1" },
        { path: join(root, "listed/socket"), writableAll: true },
      ].map((at) => createServer((socket) => socket.destroy()).listen(at));
      const udp = createSocket("udp4").bind(0, "127.0.0.1");
      const datagrams = [];
      udp.on("message", (message) => datagrams.push(String(message)));
      onTestFinished(() => [...servers, udp].forEach((server) => void server.close()));
      await Promise.all([...servers, udp].map((server) => once(server, "listening")));
      const code = attempts({
        tcp: `socket.create_connection(("127.0.0.1", ${servers[0].address().port})).close()`,
        unix: `socket.socket(socket.AF_UNIX).connect("${root}/listed/socket")`,
        udp: `socket.socket(type=socket.SOCK_DGRAM).sendto(os.environb[b"WORD"], ("127.0.0.1", ${udp.address().port}))`,
      });
      // A datagram sent into an empty network namespace is lost without an error.
      expect((await printed(code, { root, read, env: { WORD: "closed" } })).filter((name) => name !== "udp")).toEqual(
        [],
      );
      expect(await printed(code, { root, read, env: { WORD: "open" }, widening: { network: true } })).toEqual([
        "tcp",
        "udp",
      ]);
      await vi.waitFor(() => expect(datagrams).toEqual(["open"]));
    });

    it("inherits only the variables that were named", async () => {
      const code = "import json, os; print(json.dumps(dict(os.environ)))";
      const env = await printed(code, { env: { GIVEN: "a b\n$c" } });
      expect(
        Object.keys(env)
          .filter((name) => !["_", "SHLVL"].includes(name))
          .sort(),
      ).toEqual(["GIVEN", "HOME", "LANG", "OPENBLAS_NUM_THREADS", "PATH", "PWD", "TMPDIR"]);
      expect(env.GIVEN).toBe("a b\n$c");
      expect(await printed(code, { widening: { env: ["HOST_TOKEN"] } })).toMatchObject({ HOST_TOKEN: "hunter2" });
    });

    it("cannot touch a process outside", async () => {
      const bystander = spawn("/bin/sleep", ["60"], { uid, gid: uid, detached: true });
      onTestFinished(() => void bystander.kill());
      const table = {
        self: "os.kill(os.getpid(), 0)",
        signal: `os.kill(${bystander.pid}, 15)`,
        group: `os.killpg(${bystander.pid}, 15)`,
        environment: `open("/proc/${bystander.pid}/environ").read()`,
        limits: `import resource; resource.prlimit(${bystander.pid}, resource.RLIMIT_NOFILE, (1, 1))`,
      };
      expect(await printed(attempts(table))).toEqual(["self"]);
    });

    it("runs what real projects do", async () => {
      const program = readFileSync("test/sandbox/workload.py", "utf8");
      expect(await printed(program, { stdin: "西游" })).toBe("西游");
      const script = 'console.log(require("child_process").execFileSync("/bin/echo", ["[1]"]).toString())';
      expect(await printed("", { command: [stage.node, "-e", script], limits: { memoryMb: 512 } })).toEqual([1]);
    });

    it("tells an exit from a crash", async () => {
      expect(await python("raise SystemExit(3)")).toEqual({ exitCode: 3, stdout: "", stderr: "" });
      expect(await python("import os; os.abort()")).toMatchObject({ exitCode: null, stoppedBy: "signal" });
    });

    it("limits output, file size and one process's memory", async () => {
      const limits = { outputBytes: 4096, memoryMb: 100 };
      const flood = await python('while True: print("x" * 99)', { limits });
      expect([flood.stoppedBy, flood.stdout.length]).toEqual(["output", 4096]);
      const code = 'try: bytearray(200 << 20)\nexcept MemoryError: open("big", "wb", 0).writelines([bytes(4000)] * 9)';
      expect((await python(code, { limits })).stderr).toContain("File too large");
    });

    it("limits the memory of all processes together", async () => {
      const code = 'import os, time\nos.fork(); os.fork()\nheld = b"x" * (30 << 20)\ntime.sleep(60)';
      expect((await python(code, { limits: { memoryMb: 80 } })).stoppedBy).toBe("memory");
    });

    it("stops runaway forking", async () => {
      const mark = randomUUID();
      // Bounded, so that a broken limit fails the test and spares the machine.
      const code = `import os, time # ${mark}\nfor _ in range(7):\n    if os.fork() == 0: os.setsid()\ntime.sleep(60)`;
      expect((await python(code, { limits: { processes: 10 } })).stoppedBy).toBe("processes");
      expect(processesMentioning(mark)).toEqual([]);
    });

    const daemon = (mark, then) => `
import os, time # ${mark}
if os.fork() == 0:
    os.setsid()
    if os.fork() == 0:
        open("started", "w").close()
        os.closerange(0, 3)
        time.sleep(60)
    os._exit(0)
while not os.path.exists("started"): time.sleep(0.005)
${then}`;

    it("leaves no daemon behind, at an exit or at the time limit", async () => {
      const mark = randomUUID();
      expect((await python(daemon(mark, ""))).exitCode).toBe(0);
      const late = await python(daemon(mark, "time.sleep(60)"), { limits: { seconds: 0.3 } });
      expect(late).toMatchObject({ exitCode: null, stoppedBy: "time" });
      await vi.waitFor(() => expect(processesMentioning(mark)).toEqual([]), 10_000);
    });

    it("leaves no daemon behind when xiyou is killed", async () => {
      const [mark, root] = [randomUUID(), folder()];
      const xiyou = stage.start(job(daemon(mark, "time.sleep(60)"), { root }), uid);
      await vi.waitFor(() => expect(existsSync(join(root, "scratch/started"))).toBe(true), 20_000);
      expect(processesMentioning(mark)).not.toEqual([]);
      xiyou.kill("SIGKILL");
      await vi.waitFor(() => expect(processesMentioning(mark)).toEqual([]), 10_000);
    });
  });
}
