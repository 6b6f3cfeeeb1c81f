import { cpSync, mkdirSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { applyRun } from "../../src/run/apply.ts";
import { readConfig, withConfig } from "../../src/run/config.ts";
import { EventLog } from "../../src/run/events.ts";
import { sha256 } from "../../src/run/files.ts";
import { loadManifest, saveManifest } from "../../src/run/manifest.ts";
import { WorkFolder } from "../../src/run/work-folder.ts";
import { project } from "../e2e/cli.ts";

describe("xiyou.yaml", () => {
  const config = (text: string) => readConfig(project({ "xiyou.yaml": text }).root);

  it("reads a file with a BOM and CRLF, and yields to flags", async () => {
    const read = await config("\ufeffversion: 1\r\nmax_retries: 1\r\nrules: [readability]\r\n");
    expect(withConfig({ maxRetries: 0, rules: undefined }, read)).toMatchObject({
      maxRetries: 0,
      rules: ["readability"],
    });
  });

  it.for([
    ["agent_command: my-agent", /cannot set "agent_command"/],
    ["allow_network: true", /cannot set "allow_network"/],
    ["model: x", /cannot set "model"/],
    ["max_retrys: 1", /No setting is called "max_retrys"/],
    ["max_retries: -1", /max_retries: /],
    ["version: 2", /reads version 1/],
    ["rules: [", /not valid YAML/],
  ] as const)("refuses %s", ([text, cause]) => expect(config(text)).rejects.toThrow(cause));
});

describe("a work folder", () => {
  async function used() {
    const folder = project({});
    const work = new WorkFolder(join(folder.root, "out"));
    await work.claim([], new EventLog());
    await work.write(join(work.path, "tests/test_a.py"), "ours");
    const claimAgain = () => {
      const again = new WorkFolder(work.path);
      return again.claim([], new EventLog()).finally(() => again.close());
    };
    return { ...folder, work, claimAgain };
  }

  it("serves one run at a time, and is cleared of the last one's files", async () => {
    const { work, claimAgain, has } = await used();
    await expect(claimAgain()).rejects.toThrow(/another run is using it/);
    work.close();
    await claimAgain();
    expect(has("out/tests/test_a.py")).toBe(false);
  });

  it.for(["tests/test_a.py", "tests/test_mine.py", "README.md"])(
    "is refused once the user has written %s",
    async (path) => {
      const { work, claimAgain, write, read } = await used();
      work.close();
      write(`out/${path}`, "mine");
      await expect(claimAgain()).rejects.toThrow(path);
      expect(read(`out/${path}`)).toBe("mine");
    },
  );

  it("is refused when an output is a link to elsewhere", async () => {
    const { work, claimAgain, root } = await used();
    work.close();
    mkdirSync(join(root, "src"));
    symlinkSync(join(root, "src"), join(work.path, "code"));
    await expect(claimAgain()).rejects.toThrow(/did not write code/);
  });

  it("cannot bring an agent with it from elsewhere", async () => {
    const { work } = await used();
    work.close();
    await saveManifest({
      formatVersion: 1,
      workflow: "refactor",
      workDir: work.path,
      options: { agentCommand: "true" },
    });
    await loadManifest(work.path);
    renameSync(work.path, `${work.path}-old`);
    cpSync(`${work.path}-old`, work.path, { recursive: true });
    await expect(loadManifest(work.path)).rejects.toThrow(/moved or copied/);
  });
});

describe("apply", () => {
  function finished() {
    const folder = project({ "a.py": "old", "out/code/a.py": "new" });
    const files = [{ path: "a.py", originalHash: sha256("old"), resultHash: sha256("new") }];
    const workDir = join(folder.root, "out");
    const record = { formatVersion: 1, id: "1", workflow: "refactor", root: folder.root, workDir, files };
    folder.write("out/result.json", JSON.stringify(record));
    return { ...folder, workDir };
  }

  it("refuses code that was edited after it was verified", async () => {
    const { write, read, workDir } = finished();
    write("out/code/a.py", "edited");
    await expect(applyRun(workDir)).rejects.toThrow(/not what the run verified/);
    expect(read("a.py")).toBe("old");
  });

  it("patches the copy of a project, not the one that it came from", async () => {
    const { root, home, read } = finished();
    cpSync(root, join(home, "copy"), { recursive: true });
    await applyRun(join(home, "copy/out"));
    expect([read("a.py"), read("../copy/a.py")]).toEqual(["old", "new"]);
  });
});
