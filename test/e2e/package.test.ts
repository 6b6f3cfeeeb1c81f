import { execFile, execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { grades, project, quick } from "./cli.ts";

const { home, root, run, read, write } = project({ "package.json": '{ "type": "module" }', "src/utils.py": grades });
const tsc = resolve("node_modules/typescript/bin/tsc");
const uploads: string[] = [];
const langsmith = createServer((request, response) => {
  uploads.push(request.url);
  request.resume().on("end", () => response.end("{}"));
});

function typeCheck(...flags: string[]) {
  const types = ["--types", "node", "--typeRoots", resolve("node_modules/@types")];
  const files = readdirSync(join(root, "library")).flatMap((name) => (name.endsWith(".ts") ? `library/${name}` : []));
  const strict = ["--strict", "--skipLibCheck", "--target", "es2022", "--rewriteRelativeImportExtensions"];
  const { status, stdout } = run(process.execPath, tsc, ...strict, ...types, ...flags, ...files);
  expect(status, stdout).toBe(0);
}

/** Runs a script on a copy of the shop. It must end by itself, with nothing on stderr and no scratch folder left. */
async function example(name: string, { env = {}, prepare = (_shop: string) => {} } = {}) {
  const [cwd, temp] = [join(home, `${name}-shop`), join(home, `${name}-tmp`)];
  cpSync("examples/shop", cwd, { recursive: true });
  mkdirSync(temp);
  prepare(cwd);
  const options = { cwd, env: { ...process.env, TMPDIR: temp, ...env }, timeout: 110_000 };
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [join(root, `library/${name}.js`)], options);
  expect(stderr).toBe("");
  expect(readdirSync(temp).filter((each) => each.startsWith("xiyou-"))).toEqual([]);
  return stdout;
}

function tracing() {
  const endpoint = `http://127.0.0.1:${langsmith.address().port}`;
  return { LANGSMITH_TRACING: "true", LANGSMITH_ENDPOINT: endpoint, LANGSMITH_API_KEY: "none" };
}

beforeAll(async () => {
  await new Promise((listening) => langsmith.listen(0, "127.0.0.1", listening));
  execFileSync("npm", ["run", "--silent", "build:types"]);
  const packed = execFileSync("npm", ["pack", "--silent", "--ignore-scripts", "--pack-destination", home], {
    encoding: "utf8",
  });
  const tarball = join(home, packed.trim().split("\n").at(-1));
  const installed = run("npm", "install", "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund", tarball);
  expect(installed.status, installed.stderr).toBe(0);
  cpSync("examples/library", join(root, "library"), { recursive: true });
  // As a source file, since skipLibCheck passes over declarations.
  write("library/shipped.ts", read("node_modules/xiyou/dist/index.d.ts"));
  typeCheck("--module", "nodenext");
}, 300_000);

afterAll(() => void langsmith.close());

describe.concurrent("the packed tarball, installed elsewhere with no install script", () => {
  it("runs as a command", () => {
    const command = ["--no", "--", "xiyou", "refactor", "src/utils.py", "--work-dir", "out", ...quick];
    const { status, stderr } = run("npx", ...command);
    expect(status, stderr).toBe(0);
    expect(read("out/code/src/utils.py")).toContain("for number in numbers if");
    expect(read("out/report.html")).toContain("data:image/png");
  });

  it("has types for a bundler too", () => typeCheck("--module", "preserve", "--noEmit"));

  it("has the graphs that langgraph.json names, made with the user's own LangGraph", async () => {
    const { graphs } = JSON.parse(read("node_modules/xiyou/langgraph.json"));
    const checks = Object.values<string>(graphs).map((address) => {
      const [file, name] = address.split(":");
      return `console.log((await import("../node_modules/xiyou/${file}")).${name} instanceof CompiledStateGraph);`;
    });
    write("library/served.js", `import { CompiledStateGraph } from "@langchain/langgraph";\n${checks.join("\n")}`);
    expect(await example("served")).toBe("true\n".repeat(checks.length));
    expect(existsSync(join(root, "node_modules/xiyou/node_modules"))).toBe(false);
  });

  it("refactors and verifies, printing nothing of its own", async () => {
    const env = { ...tracing(), LANGCHAIN_VERBOSE: "true" };
    expect(await example("refactor", { env })).toMatch(/^attempt 1: \w+\ndelivered: has_free_item\nverify: same\n$/);
    expect(uploads).toEqual([]);
  });

  it("gates a change", async () => {
    const prepare = (cwd: string) => {
      const commit = ["-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "Start"];
      for (const args of [["init", "-q"], ["add", "."], commit]) execFileSync("git", args, { cwd });
      const file = join(cwd, "src/shop/orders.py");
      write(file, read(file).replace(">= minimum", "> minimum"));
    };
    expect(await example("gate", { prepare })).toMatch(/behaviour-changed: \S*skus_in_bulk .*gate: differs\n$/s);
  });

  it("draws and streams the real steps", async () => {
    const said = await example("stream");
    expect(said).toContain("batch --> combine");
    expect(said.match(/(?<=^node ).*/gm)).toEqual(["open", "plan", "batch", "combine", "guard", "publish", "archive"]);
    expect(said).toContain("event end: delivered");
  });

  it("resumes a thread from the user's checkpointer", async () => {
    expect(await example("checkpointer")).toBe("paused before batch\nresumed: delivered\n");
  });

  it("works as a node of the user's graph", async () => {
    expect(await example("nested")).toMatch(/^delivered: see .*changes.patch\n$/);
  });

  it("delivers what the user's model wrote, and uploads none of it", async () => {
    expect(await example("model", { env: tracing() })).toMatch(/^delivered .*\+ {4}return any\(line\["price"\]/s);
    expect(uploads).toEqual([]);
  });

  it("holds the user's roles to their matrices", async () => {
    expect(await example("roles", { env: tracing() })).toMatch(
      /^reviewer may not write \S+orders.py.*\nreviewer wrote review.md\ncounter found 1\n$/,
    );
    expect(uploads).toEqual([]);
  });

  it("lets the process end by itself after an abort", async () => {
    write(
      "library/abort.js",
      `import { refactor } from "xiyou";
      const stop = new AbortController();
      const onEvent = ({ task }) => task === "attack" && stop.abort("enough");
      await refactor({ paths: ["src"], budget: "1h", signal: stop.signal, onEvent }).catch(console.log);`,
    );
    expect(await example("abort")).toBe("enough\n");
  });
});
