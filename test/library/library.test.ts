import { existsSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { awaitAllCallbacks } from "@langchain/core/callbacks/promises";
import { Annotation, Command, MemorySaver, START, StateGraph } from "@langchain/langgraph";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { ScriptedModel } from "../../examples/library/scripted-model.ts";
import {
  apply,
  createPinGraph,
  createRefactorGraph,
  defineRole,
  readRole,
  refactor,
  resume,
  spawn,
  verify,
} from "../../src/index.ts";
import { scratchPath } from "../../src/run/scratch.ts";
import { grades, project } from "../e2e/cli.ts";

const quick = { paths: ["grades.py"], budget: "300ms" };
const hasScratch = (id: string) => existsSync(scratchPath(id, "/nowhere"));

it("names a bad option", async () => {
  await expect(refactor({ paths: ["a.py"], maxRetrys: 1, budget: "soon", model: 4 })).rejects.toThrow(
    /budget: Give a time.*model: expected a LangChain chat model.*Did you mean "maxRetries"/,
  );
  await expect(verify({ before: "a.py", cwd: "/no/such" })).rejects.toThrow(/cwd: no such folder.*after:/);
  await expect(refactor()[Symbol.asyncIterator]().next()).rejects.toThrow(/the options/);
  expect(() => createRefactorGraph({ checkpoint: true })).toThrow(/"checkpointer"/);
  await expect(createRefactorGraph().invoke({ ...quick, sede: 1 })).rejects.toThrow(/"sede"/);
  await expect(createRefactorGraph().invoke({ ...quick, sandbox: false })).rejects.toThrow(/cannot set "sandbox"/);
});

describe.concurrent("in one process", () => {
  it("stops for a listener's error, resumes and applies, all from its own cwd", async () => {
    const { root: cwd, read } = project({ "lib/grades.py": grades });
    const onEvent = ({ type }) => type === "plan" && Promise.reject(new Error("enough"));
    await expect(refactor({ ...quick, paths: ["lib/grades.py"], cwd, onEvent })).rejects.toThrow("enough");
    expect(await resume({ cwd })).toMatchObject({ status: "delivered", root: cwd });
    expect((await apply({ cwd })).files).toEqual(["lib/grades.py"]);
    expect(read("lib/grades.py")).toContain("for number in numbers if");
  });

  it("cleans up after an abandoned stream, and gives the thread's next run nothing of the last", async () => {
    const { root: cwd } = project({ "grades.py": grades, "tidy.py": "LIMIT = 1\n" });
    const graph = createRefactorGraph({ cwd, checkpointer: new MemorySaver() }).withConfig({
      configurable: { thread_id: "1" },
    });
    const events = [];
    for await (const event of await graph.stream({ ...quick, only: ["evens"] }, { streamMode: "custom" })) {
      events.push(event);
      if (event.task === "attack") break;
    }
    expect(hasScratch(events.find(({ type }) => type === "start").id)).toBe(false);
    expect((await graph.invoke(null)).status).toBe("delivered");
    const { record } = await graph.invoke({ ...quick, paths: ["tidy.py"] });
    expect(JSON.parse(readFileSync(record, "utf8"))).toMatchObject({
      status: "unchanged",
      files: [{ path: "tidy.py" }],
    });
  });

  it("interrupts and resumes through a parent graph", async () => {
    const { root: cwd } = project({ "grades.py": grades });
    const parent = new StateGraph(Annotation.Root({ status: Annotation, sandbox: Annotation, record: Annotation }))
      .addNode("refactor", createRefactorGraph({ ...quick, cwd, interactive: true }))
      .addEdge(START, "refactor")
      .compile({ checkpointer: new MemorySaver() });
    const thread = { configurable: { thread_id: "1" } };
    const [{ value }] = (await parent.invoke({ sandbox: false }, thread)).__interrupt__;
    expect(JSON.parse(readFileSync(value, "utf8"))).toMatchObject({ file: "grades.py", position: 1 });
    const { status, record } = await parent.invoke(new Command({ resume: "take-rest" }), thread);
    expect(status).toBe("delivered");
    expect(JSON.parse(readFileSync(record, "utf8")).sandbox.backend).not.toBe("none");
  });

  it("pins in a graph, and stops with the signal's reason", async () => {
    const { root: cwd } = project({ "grades.py": grades });
    const { folder } = await createPinGraph().invoke({ ...quick, cwd });
    expect(existsSync(join(folder, "tests"))).toBe(true);
    const signal = AbortSignal.timeout(50);
    await expect(createPinGraph().invoke({ ...quick, cwd }, { signal })).rejects.toHaveProperty("name", "TimeoutError");
  });
});

it("uploads no code when the parent graph is traced", async () => {
  const { root: cwd } = project({ "grades.py": grades });
  let uploaded = "";
  const server = createServer((request, response) =>
    request.on("data", (chunk) => (uploaded += chunk)).on("end", () => response.end("{}")),
  );
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  onTestFinished(() => {
    vi.unstubAllEnvs();
    server.close();
  });
  vi.stubEnv("LANGSMITH_ENDPOINT", `http://127.0.0.1:${server.address().port}`);
  vi.stubEnv("LANGSMITH_TRACING", "true");
  const answer = vi.fn(() => "UNCHANGED");
  await new StateGraph(Annotation.Root({ status: Annotation }))
    .addNode("ours", createRefactorGraph({ ...quick, cwd, model: new ScriptedModel(answer) }))
    .addEdge(START, "ours")
    .compile()
    .invoke({});
  await awaitAllCallbacks();
  expect(answer).toHaveBeenCalled();
  expect(uploaded).toContain('"delivered"');
  expect(uploaded).not.toMatch(/def grade|def evens|wukong/i);
  expect(process.env.LANGSMITH_TRACING).toBe("true");
});

describe("a role of one's own", () => {
  const role = { name: "clerk", prompt: "You keep notes." };

  it("has no right that its parent lacks", () => {
    expect(() => defineRole({ ...role, write: ["{original}/**"] })).toThrow(/write.0: Tang Seng.*may not write there/);
    expect(() => defineRole({ ...role, read: ["/etc/**"] })).toThrow(/read.0/);
    expect(() => defineRole({ ...role, name: "wukong" })).toThrow(/name/);
  });

  it("is read from a file as Windows saves it", async () => {
    const { write } = project({});
    const file = write("clerk.md", "\uFEFF---\r\ncalls: [read_file]\r\n---\r\nYou keep notes.\r\n");
    expect(await readRole(file)).toEqual(defineRole({ ...role, calls: ["read_file"] }));
    rmSync(file);
    await expect(readRole(file)).rejects.toThrow(/clerk.md is not a role/);
  });

  it("is held to its matrix, in tools and in commands", async () => {
    const { root: cwd, write, read } = project({ "grades.py": grades });
    const outside = write("../outside.txt", "private");
    const calls = ["read_file", "write_file", "run_command"];
    const clerk = { ...role, read: ["{original}/**"], write: ["{work}/**"], exec: ["command"], calls };
    const { summary, files } = await spawn(clerk, {
      task: "Copy it.",
      paths: ["grades.py"],
      cwd,
      async mind({ tools }) {
        await tools.writeFile("{work}/copy.py", await tools.readFile("grades.py"));
        await expect(tools.readFile(outside)).rejects.toThrow(/clerk may not read/);
        await expect(tools.writeFile("{work}/../events.jsonl", "")).rejects.toThrow(/clerk may not write/);
        await expect(tools.listFiles()).rejects.toThrow(/clerk may not call list_files/);
        expect((await tools.runCommand(["touch", "new.py"])).exitCode).not.toBe(0);
        return (await tools.runCommand(["cat", "grades.py", outside])).stdout;
      },
    });
    expect(summary).toBe(grades);
    expect(files.map((file) => read(file))).toEqual([grades]);
  });
});
