import { setTimeout } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { project } from "../e2e/cli.ts";

const cart = `def total(prices: list[int]) -> int:
    return sum(prices)


def label(name: str) -> str:
    return name.strip().title()


def postage(grams: int) -> int:
    return 0
`;
const solved = cart.replace("return 0", "return 490 if grams <= 2000 else 840");
const halfSolved = cart.replace("return 0", "return 490");
const tests = `import unittest
from cart import postage, total


class CartTest(unittest.TestCase):
    def test_total(self):
        self.assertEqual(total([1, 2]), 3)

    def test_light(self):
        self.assertEqual(postage(100), 490)

    def test_heavy(self):
        self.assertEqual(postage(2001), 840)
`;

function shop(files = {}) {
  const made = project({ "cart.py": cart, "test_cart.py": tests, ...files });
  const words = ["develop", "Charge postage", "--editable", "cart.py", "--work-dir", "../out", "--json"];
  /** Each attempt writes the next version, and the last one from then on. */
  const writing = (...versions: string[]) =>
    made.agent(
      `cp "$H/v$XIYOU_ATTEMPT" cart.py 2>/dev/null || cp "$H/v${versions.length}" cart.py`,
      Object.fromEntries(versions.map((text, index) => [`v${index + 1}`, text])),
    );
  return { ...made, words, writing, develop: (...more: string[]) => made.xiyou(...words, "--yes", ...more) };
}

const outcomes = (json) => json.attempts.map(({ outcome }) => outcome);

describe("develop", () => {
  it("keeps progress, undoes a regression and a change outside the impact, and delivers", async () => {
    const { develop, writing, read } = shop();
    const regressed = solved.replace("sum(prices)", "0");
    const strayed = solved.replace(".title()", ".upper()");
    const { code, json, stderr } = await develop(
      "--test-command",
      "python3 -m unittest",
      ...writing(halfSolved, regressed, strayed, solved),
    );
    expect([code, json?.status], stderr).toEqual([0, "delivered"]);
    expect(outcomes(json)).toEqual(["kept", "rejected", "rejected", "kept"]);
    expect(read("../card-3")).toContain("test_total");
    expect(read("../card-4")).toMatch(/outside the agreed impact: label/);
    expect([json.baseline.status, json.final.status]).toEqual(["red", "green"]);
    expect([read("cart.py"), read("../out/code/cart.py")]).toEqual([cart, solved]);
  });

  it("calls no agent when all is green, and exits 2 when the tests cannot run", async () => {
    const green = shop({ "cart.py": solved });
    const { code, json } = await green.develop(...green.writing(cart));
    expect([code, json.status, json.final.tests.length, green.has("../calls")]).toEqual([0, "unchanged", 3, false]);

    const broken = shop({ "test_cart.py": `import not_installed_here\n${tests}` });
    const ended = await broken.develop(...broken.writing(solved));
    expect([ended.code, broken.has("../calls")]).toEqual([2, false]);
    expect(ended.stderr).toContain("not_installed_here");
  });

  it("gives up on an agent that edits the tests, exits early and then idles", async () => {
    const { develop, agent, read } = shop({ "check.py": "import cart\nassert cart.postage(1) == 490\n" });
    const script = `case $XIYOU_ATTEMPT in 1) echo pass > check.py;; 2) echo 'import os; os._exit(0)' >> cart.py;; esac`;
    const { code, json } = await develop("--test-command", "python3 check.py", ...agent(script));
    expect([code, json.status]).toEqual([1, "needs-human"]);
    expect(outcomes(json).slice(0, 2)).toEqual(["invalid", "invalid"]);
    expect(json.stoppedBecause).toContain("No progress");
    expect(read("../out/changes.patch")).toBe("");
  });

  it("has no attempt cap, though one exit code hides the progress", async () => {
    const { xiyou, agent } = project({
      "package.json": '{"type":"module"}',
      "units.js": "export const metres = {};\n",
      "check.js": `import assert from "node:assert";\nimport { metres } from "./units.js";\nassert.equal(Object.keys(metres).length, 6);\n`,
    });
    const step = agent(`echo "metres.u$XIYOU_ATTEMPT = $XIYOU_ATTEMPT;" >> units.js`);
    const flags = ["--editable", "units.js", "--test-command", "node check.js", "--yes", "--json"];
    const { json, stderr } = await xiyou("develop", "Six units", ...flags, ...step);
    expect([json?.status, json?.attempts.length], stderr).toEqual(["delivered", 6]);
  });

  it("resumes after kill -9 with the progress that it had kept", async () => {
    const { start, words, agent, has, xiyou, read } = shop();
    const script = `[ $XIYOU_ATTEMPT = 1 ] && exec cp "$H/half" cart.py
[ -e "$H/waiting" ] || { touch "$H/waiting"; sleep 60; }
sed 's/return 490/return 490 if grams <= 2000 else 840/' cart.py > "$H/next"; cp "$H/next" cart.py`;
    const { child, ended } = start([...words, "--yes", ...agent(script, { half: halfSolved })]);
    while (!has("../waiting") && child.exitCode === null) await setTimeout(50);
    child.kill("SIGKILL");
    await ended;
    const { json, stderr } = await xiyou("resume", "../out", "--json");
    expect(json?.status, stderr).toBe("delivered");
    expect(outcomes(json)).toEqual(["kept", "kept"]);
    expect(read("../out/code/cart.py")).toBe(solved);
  });
});
