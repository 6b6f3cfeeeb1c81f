import { describe, expect, it, vi } from "vitest";
import { flatEvens, flatGrade, grades, project, quick } from "./cli.ts";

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
    const { child, ended } = start(["refactor", "grades.py", ...quick, ...flags]);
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

  it.for(["SIGINT", "SIGKILL"] as const)(
    "after %s, keeps the finished modules and takes up the waiting ones",
    async (signal) => {
      const tidy = Object.fromEntries(["a", "b", "c", "d"].map((name) => [`${name}.py`, "LIMIT = 1\n"]));
      const { start, has, read, xiyou, events } = project({ ...tidy, "z.py": grades });
      const { child, ended } = start(["refactor", ".", ...quick, "--work-dir", "out"]);
      await vi.waitUntil(() => has("out/events.jsonl") && read("out/events.jsonl").includes('"verdict"'), patience);
      child.kill(signal);
      await ended;
      const [finished] = events().find(({ type }) => type === "verdict").files;
      const { json, stderr } = await xiyou("resume", "out", "--json");

      expect(json.status, stderr).toBe("delivered");
      expect(json.files.map(({ path }) => path)).toEqual([...Object.keys(tidy), "z.py"]);
      const rewrites = events().filter(({ type, task }) => type === "spawn" && task === "rewrite");
      expect(rewrites.filter(({ files }) => files[0] === finished)).toHaveLength(1);
    },
  );
});
