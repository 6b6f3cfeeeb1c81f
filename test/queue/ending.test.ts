import { writeFile } from "node:fs/promises";
import { expect, it } from "vitest";
import { endingOfError, endingOfRecord } from "../../src/queue/worker/ending.ts";
import type { AnyRecord } from "../../src/queue/worker/request.ts";
import { project } from "../e2e/cli.ts";

it.each([
  ["develop", "needs-human", "No test fails yet"],
  ["optimize", "needs-human", "Its summary"],
  ["refactor", "delivered", "Its summary"],
])("ends an unchanged %s as %s", async (workflow, outcome, reason) => {
  const record = { workflow, status: "unchanged", summary: "Its summary", workDir: project({}).root } as AnyRecord;
  expect(await endingOfRecord(record)).toMatchObject({ outcome, reason: expect.stringContaining(reason) });
});

it.runIf(process.platform === "linux")("tries again after a full disk, and names it", async () => {
  const error = await writeFile("/dev/full", "text").catch((thrown) => new AggregateError([thrown]));
  expect(endingOfError(error)).toEqual({ outcome: "retry", reason: expect.stringMatching(/^The disk is full/) });
});
