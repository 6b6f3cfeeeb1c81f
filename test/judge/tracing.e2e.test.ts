import { expect, it } from "vitest";
import type { Gap } from "../../src/explore/types.ts";
import { broken, faithful, findingsFor, judgeOf, suite } from "./cases.ts";

const gapAt = (line: number): Gap => ({
  file: "shop.py",
  version: "candidate",
  line,
  kind: "line",
  scope: "price",
  reason: "",
});
const endsIfTraced = "sys.gettrace() and os._exit(1)";
const header = "import shop, sys, time";

it("traces the quick tests without the slow ones, and the slow ones for what is left", async () => {
  const quick = "assert shop.price(3) == 6";
  const judge = await judgeOf(
    {
      "test_needless.py": suite(header, { test_a_slow: `${endsIfTraced}; time.sleep(1.1)`, test_quick: quick }),
      "test_needed.py": suite(header, {
        test_a_slow: "time.sleep(1.1); assert shop.price(-1) == 0",
        test_quick: quick,
      }),
    },
    "unittest",
  );
  const gapsLeft = async (file: string, gaps: Gap[]) => {
    const findings = [findingsFor("shop.py", { test_zero: "assert price(-1) == 0" }, { gaps })];
    return (await judge(faithful, { findings, projectTests: [file] })).gaps;
  };
  const left = [gapsLeft("test_needless.py", [gapAt(4)]), gapsLeft("test_needed.py", [gapAt(3), gapAt(4)])];
  expect(await Promise.all(left)).toEqual([[], []]);
});

it.for([
  ["alone", endsIfTraced, "pass"],
  ["after the test that it needs", "shop.is_open = True", "assert shop.is_open"],
])("traces a failing test %s, to tie it to a difference", async ([, first = "", second]) => {
  const tests = suite(header, { test_first: first, test_second: `${second}; assert shop.price(3) == 6` });
  const judge = await judgeOf({ "test_shop.py": tests }, "unittest");
  const seen = { call: "price(3)", aspect: "the result", before: "6", after: "4" };
  const counterexample = { ...seen, file: "shop.py", name: "price", test: "test_three", through: [] };
  const more = { counterexample, changedFunctions: { price: [6, 7, 8] } };
  const findings = [findingsFor("shop.py", { test_three: "assert price(3) == 6" }, more)];
  const { failures } = await judge(broken, { findings, isGate: true });
  expect(failures.filter(({ origin }) => origin === "project")).toMatchObject([
    { id: "test_shop.py::Tests::test_second", explainedBy: [{ file: "shop.py", name: "price" }] },
  ]);
});
