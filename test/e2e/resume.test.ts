import { describe, expect, it, vi } from "vitest";
import { flatEvens, flatGrade, grades, project } from "./cli.ts";

const patience = { timeout: 90_000, interval: 50 };

describe.concurrent("xiyou resume", () => {
  it.for(["SIGINT", "SIGKILL"] as const)("finishes a run after %s without redoing finished work", async (signal) => {
    const { start, agent, agentCalls, has, read, write, xiyou, events, leftovers, run } = project({
      "grades.py": grades,
    });
    const script = `[ $XIYOU_ATTEMPT = 1 ] && exit 1
      [ -e "$H/go" ] || { echo $$ > "$H/pid"; mv "$H/pid" "$H/waiting"; sleep 600; }
      cp "$H/good" grades.py`;
    const flags = agent(script, { good: `${flatGrade}\n\n${flatEvens}` });
    const { child, ended } = start(["refactor", "grades.py", "--budget", "2s", ...flags]);
    await vi.waitUntil(() => has("../waiting"), patience);
    expect((await xiyou("resume")).stderr).toMatch(/another run is using it/);
    child.kill(signal);
    const stopped = await ended;
    if (signal === "SIGINT") {
      expect(stopped).toMatchObject({ code: 2, stderr: expect.stringMatching(/xiyou resume \d+-/) });
      expect(leftovers()).toEqual([]);
    }
    await vi.waitUntil(() => !/^[RS]/.test(run("ps", "-o", "stat=", "-p", read("../waiting").trim()).stdout), patience);

    write("grades.py", "edited = True\n");
    expect((await xiyou("resume")).stderr).toMatch(/grades.py changed after run/);
    write("grades.py", grades);
    write("../go", "");
    const { code, json, stderr } = await xiyou("resume", "--json");

    expect({ code, status: json.status }, stderr).toEqual({ code: 0, status: "delivered" });
    expect(agentCalls()).toBe(3);
    const spawned = events(json.workDir)
      .filter(({ type }) => type === "spawn")
      .map(({ task }) => task);
    expect(spawned.filter((task) => task === "learn" || task === "measure").sort()).toEqual(["learn", "measure"]);
    expect(leftovers()).toEqual([]);
    expect((await xiyou("resume", json.id, "--json")).json).toEqual(json);
    expect((await xiyou("resume")).stderr).toMatch(/no run to resume/);
  });

  it("keeps the modules of a folder that were finished", async () => {
    const { start, has, read, xiyou, events } = project({ "a.py": grades, "b.py": grades, "c.py": grades });
    const { child, ended } = start(["refactor", ".", "--budget", "2s", "--work-dir", "out"]);
    const log = () => (has("out/events.jsonl") ? read("out/events.jsonl") : "");
    await vi.waitUntil(() => /"spawn".*"c\.py"/.test(log()), patience);
    child.kill("SIGKILL");
    await ended;
    const { json, stderr } = await xiyou("resume", "out", "--json");

    expect(json.status, stderr).toBe("delivered");
    expect(json.files.filter((file) => file.resultHash !== file.originalHash)).toHaveLength(3);
    const rewrites = events().filter(({ type, task }) => type === "spawn" && task === "rewrite");
    expect(rewrites.filter(({ files }) => files[0] === "a.py")).toHaveLength(1);
  });
});
