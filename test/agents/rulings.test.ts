import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { expect, it } from "vitest";
import { withSkips } from "../../src/agents/bajie/suites.ts";
import { firstFailing } from "../../src/agents/tangseng/checks.ts";
import { decide, maxRounds } from "../../src/agents/tangseng/decide.ts";

it("ends every run of rulings within the retries, and delivers only what was kept", () => {
  const ruling = fc.record({
    outcome: fc.constantFrom("kept", "rejected", "invalid", "unverified", "unchanged"),
    blamed: fc.subarray(["step"]),
    violations: fc.constant([]),
  });
  const property = fc.property(fc.infiniteStream(ruling), fc.nat(4), fc.boolean(), (rulings, maxRetries, byRules) => {
    let standing = { attempt: 1, round: 1, gaveUp: false };
    for (const each of rulings) {
      expect(standing.attempt).toBeLessThanOrEqual(maxRetries + 1);
      expect(standing.round).toBeLessThanOrEqual(maxRounds);
      const decision = decide(each, standing, { maxRetries, byRules });
      if (decision.next === "finish") {
        expect(decision.status === "delivered").toBe(each.outcome === "kept" && !standing.gaveUp);
        expect(byRules && standing.gaveUp).toBe(false);
        return;
      }
      const moved =
        decision.next === "steer" ? { attempt: standing.attempt + 1, round: 1 } : { round: standing.round + 1 };
      standing = { ...standing, ...moved, gaveUp: decision.gaveUp };
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

it("bisects to the first step that fails", async () => {
  const steps = [0, 1, 2, 3, 4, 5, 6];
  for (const guilty of steps) expect(await firstFailing(steps, async (prefix) => prefix.includes(guilty))).toBe(guilty);
});

it("turns a test that was set aside into a skip with its reason", () => {
  const text = '"""Pins a."""\n\nimport os\n\n\ndef test_kept():\n    pass\n\n\ndef test_flaky():\n    assert False\n';
  const marked = withSkips({ path: "test_a.py", text }, [
    { id: "test_a.py::test_flaky", reason: 'flickers: "once"\nin 测试' },
    { id: "tests/test_a.py::test_kept", reason: "the project's own test of that name" },
  ]);
  const check = `${marked}\ntest_kept()\nprint(test_flaky.__unittest_skip_why__)`;
  expect(spawnSync("python3", ["-c", check], { encoding: "utf8" }).stdout).toBe('flickers: "once"\nin 测试\n');
});
