import { expect, test } from "vitest";
import { attacked } from "./verdicts.ts";

test.concurrent("calls that each end their process slowly are not all made, and show nothing", async () => {
  const { verdict, inputsTried } = await attacked(
    "def f(n: int, m: int):\n return sum(range(10**12)) + n + m",
    ["n + m", "m + n"],
    { budgetMs: 100 },
  );
  expect(verdict).toBe("unverified");
  expect(inputsTried).toBeLessThan(12);
});

test.concurrent("calls that wait are not counted as tried once the budget is spent", async () => {
  const { verdict, inputsTried } = await attacked(
    "import threading\ndef f(n: int, m: int):\n threading.Event().wait()\n return n + m",
    ["n + m", "m + n"],
    { budgetMs: 100 },
  );
  expect(verdict).toBe("unverified");
  expect(inputsTried).toBeLessThan(12);
});

test.concurrent("an object that waits when it is freed is no evidence, and is not saved as a test", async () => {
  const { verdict, testNames } = await attacked(
    "import threading\nclass Pool:\n def __init__(self, n: int): self.n = 1 + n\n def __del__(self): threading.Event().wait()",
    ["1 + n", "n + 1"],
    { budgetMs: 100 },
  );
  expect(verdict).toBe("unverified");
  expect(testNames.filter((name) => name.includes("pool"))).toEqual([]);
});
