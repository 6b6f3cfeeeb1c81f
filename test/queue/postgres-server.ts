import { execFile, execFileSync } from "node:child_process";
import { chmodSync, chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";

const debian = "/usr/lib/postgresql";
const programs = [
  ...(existsSync(debian) ? readdirSync(debian).map((version) => join(debian, version, "bin")) : []),
  ...(process.env.PATH ?? "").split(delimiter),
].find((folder) => existsSync(join(folder, "initdb")));

/** For `skipIf`. CI sets the variable, so that a missing server fails there. */
export const hasPostgres = programs !== undefined || Boolean(process.env.XIYOU_TEST_POSTGRES);

export const password = "mountain-of-flowers";

/** A server of the test's own, which listens only on a socket in its temporary folder. */
export async function startPostgres() {
  if (!programs) throw new Error("PostgreSQL's initdb is not installed.");
  // A socket's path is limited to about 100 bytes, and TMPDIR may be closed to the server's user.
  const home = mkdtempSync("/tmp/xiyou-pg-");
  const nobody = (flag: string) => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  // PostgreSQL refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: nobody("-u"), gid: nobody("-g") } : undefined;
  if (user) chownSync(home, user.uid, user.gid);
  const run = (program: string, ...args: string[]) =>
    promisify(execFile)(join(programs, program), ["-D", join(home, "data"), ...args], { cwd: home, ...user });
  const control = (...args: string[]) =>
    run("pg_ctl", "-w", "-l", join(home, "log"), "-o", `-k ${home} -h '' -p 5432 -c fsync=off`, ...args);

  writeFileSync(join(home, "password"), password);
  chmodSync(join(home, "password"), 0o644);
  const auth = ["-U", "xiyou", "-A", "scram-sha-256", "--pwfile", join(home, "password")];
  await run("initdb", ...auth, "--no-sync", "--no-locale", "-E", "UTF8");
  await control("start");

  const urlOf = (name: string) => `postgres://xiyou:${password}@/${name}?host=${home}&port=5432`;
  let databases = 0;
  return {
    socket: join(home, ".s.PGSQL.5432"),
    /** The URL of a new, empty database. */
    async database() {
      const name = `queue_${++databases}`;
      await ask(urlOf("postgres"), `CREATE DATABASE ${name}`);
      return urlOf(name);
    },
    /** As after a crash: connections break, and the server recovers from its log. */
    async restart() {
      await control("-m", "immediate", "restart");
    },
    async stop() {
      await control("-m", "immediate", "stop");
      rmSync(home, { recursive: true, force: true });
    },
  };
}

export async function ask(url: string, text: string, values?: unknown[]) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}
