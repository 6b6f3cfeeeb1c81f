import { expect, it } from "vitest";
import { sample } from "./samples.ts";

it.concurrent("finishes a saved run from its checkpoint", async () => {
  const { xiyou, events, read } = sample("checkpoint");
  const { code, json, stderr } = await xiyou("resume", "out", "--json");

  expect({ code, status: json?.status }, stderr).toEqual({ code: 0, status: "delivered" });
  expect(read("out/code/evens.py")).toContain("number for number in numbers");
  expect(events().filter(({ type, task }) => type === "spawn" && task === "measure")).toHaveLength(1);
  expect(events().find(({ type }) => type === "resume")).toMatchObject({ formatVersion: 1 });
});

it.concurrent("neither resumes nor replaces the run of a newer xiyou", async () => {
  const { xiyou, raise, contents } = sample("checkpoint");
  raise("out/.xiyou-state/run.json");
  const before = contents();
  for (const command of ["resume out", "refactor evens.py --work-dir out"]) {
    const { code, stderr } = await xiyou(...command.split(" "));
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringMatching(/run\.json has version 2/) });
  }
  expect(contents()).toEqual(before);
});
