import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { committed, fee, sameFee, wrongFee } from "./committed.ts";

const steps: { id?: string; run?: string }[] = parse(readFileSync("action.yml", "utf8")).runs.steps;

/** A pull request that breaks `fee`, checked out as CI does it: one commit, and no branch. */
function pullRequest() {
  const origin = committed({ "fee.py": fee });
  origin.git("switch", "--quiet", "--create", "topic");
  origin.write("fee.py", wrongFee);
  origin.commit();
  origin.commit();
  origin.git("clone", "--quiet", "--depth=1", pathToFileURL(origin.root).href, "../checkout");
  const checkout = join(origin.home, "checkout");
  const bash = (script: string, env: Record<string, string>) =>
    spawnSync("bash", ["-eo", "pipefail", "-c", script], {
      cwd: checkout,
      encoding: "utf8",
      env: { ...process.env, XDG_CACHE_HOME: join(origin.home, "cache"), ...env },
    });
  const runAction = (env: Record<string, string>) => {
    const { stdout, stderr } = bash(steps.find(({ id }) => id === "gate")?.run ?? "", {
      ...{ GATE_BASE: "", GATE_ARGS: "", EARLIER_COMMIT: "", DEFAULT_BRANCH: "main", GITHUB_BASE_REF: "" },
      GITHUB_ACTION_PATH: resolve("."),
      RUNNER_TEMP: join(origin.home, "tmp"),
      GITHUB_OUTPUT: origin.write("../output", ""),
      GITHUB_STEP_SUMMARY: origin.write("../summary", ""),
      ...env,
    });
    const lines = origin.read("../output").matchAll(/^([\w-]+)=(.*)$/gm);
    const outputs = Object.fromEntries([...lines].map(([, name, value]) => [name, value]));
    const code = bash(steps.at(-1)?.run ?? "", { CODE: outputs["exit-code"] }).status;
    return { code, log: stdout + stderr, outputs, summary: origin.read("../summary") };
  };
  return { ...origin, checkout, bash, runAction };
}

describe("the action", () => {
  it("lets inputs reach the shell only through the environment", () => {
    expect(steps.filter(({ run }) => run?.includes("${{"))).toEqual([]);
  });

  it("deepens the clone, annotates the line, writes its reports and fails", () => {
    const { runAction, first } = pullRequest();
    const { code, log, outputs, summary } = runAction({ GITHUB_BASE_REF: "main", GATE_ARGS: "--budget=300ms" });
    expect(code, log).toBe(1);
    expect(log).toMatch(/^::error file=fee.py,line=\d+,.*fee\(18\)/m);
    expect(summary).toContain("fee(18)");
    const sarif = JSON.parse(readFileSync(join(outputs.reports, "gate.sarif"), "utf8"));
    expect(sarif.runs[0].results[0].ruleId).toBe("behaviour-changed");

    const push = runAction({ EARLIER_COMMIT: first, GATE_ARGS: "  --accept=fee\r\n\n--budget\n300ms\n" });
    expect(push.code, push.log).toBe(0);
    const unknown = runAction({ GATE_BASE: "no such; branch" });
    expect(unknown).toMatchObject({ code: 2, log: expect.stringContaining("no such; branch"), summary: "" });
  });
});

// .ci/run installs these tools and sets the variable. Installing the hook needs a registry.
describe.runIf(process.env.XIYOU_TEST_CI_TOOLS)("with the tools that read our files", () => {
  it("has an example workflow that passes actionlint, which also reads the action", () => {
    const workflow = readFileSync("examples/ci/github.yml", "utf8");
    const local = workflow.replace("OWNER/xiyou@main", "./xiyou");
    const lint = (text: string) => {
      const files = { ".github/workflows/xiyou.yml": text, "xiyou/action.yml": readFileSync("action.yml", "utf8") };
      return committed(files).run("actionlint");
    };
    for (const text of [workflow, local]) expect(lint(text)).toMatchObject({ status: 0, stdout: "" });
    expect(lint(local.replace("upload-sarif:", "upload:")).stdout).toContain('input "upload" is not defined');
  });

  it("has a GitLab job that reports the difference", () => {
    const job = parse(readFileSync("examples/ci/gitlab.yml", "utf8"))["xiyou-gate"];
    const { bash, first, checkout } = pullRequest();
    const script = ["git fetch --quiet --unshallow", ...job.script].join("\n").replace("/opt/xiyou", '"$XIYOU"');
    expect(bash(script, { CI_MERGE_REQUEST_DIFF_BASE_SHA: first, XIYOU: resolve(".") }).status).toBe(1);
    expect(readFileSync(join(checkout, job.artifacts.reports.junit), "utf8")).toMatch(/<failure.*fee\(18\)/s);
  });

  it("is installed by pre-commit, stops a bad commit and lets a good one through", { timeout: 600_000 }, () => {
    const hooks = committed({});
    const tracked = spawnSync("git", ["ls-files", "-z"], { encoding: "utf8" }).stdout.split("\0");
    for (const file of tracked.filter(existsSync)) cpSync(file, join(hooks.root, file));
    hooks.commit();
    const repo = join(hooks.home, "xiyou");
    hooks.git("clone", "--quiet", ".", repo);
    const config = { repos: [{ repo, rev: hooks.git("rev-parse", "HEAD"), hooks: [{ id: "xiyou-gate" }] }] };
    const shop = committed({ "fee.py": fee, ".pre-commit-config.yaml": JSON.stringify(config) });
    const run = (...command: string[]) => shop.run("env", `PRE_COMMIT_HOME=${join(shop.home, "store")}`, ...command);
    expect(run("pre-commit", "install").status).toBe(0);

    shop.write("fee.py", wrongFee);
    expect(run("git", "commit", "-am", "Tidy")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("fee(18)"),
    });
    expect(shop.git("rev-parse", "HEAD")).toBe(shop.first);

    shop.write("fee.py", sameFee);
    shop.git("add", "fee.py");
    shop.write("fee.py", wrongFee);
    const good = run("git", "commit", "-m", "Tidy");
    expect(good.status, good.stderr).toBe(0);
    expect(shop.read("fee.py")).toBe(wrongFee);
  });
});
