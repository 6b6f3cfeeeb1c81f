import { describe, expect, it } from "vitest";
import { Search } from "../../src/explore/search/search.ts";
import { adapterOf } from "../../src/languages/adapter.ts";
import { contextFor } from "../project/projects.ts";
import { attacked } from "./verdicts.ts";

describe.concurrent("differences that few inputs show", { timeout: 90_000 }, () => {
  it.each([
    [
      "a list past 256 items",
      "py",
      "def is_full(seats: list[str]):\n  taken = sum(1 for _ in seats)\n  return taken == len(seats)",
      ["taken == len", "taken is len"],
    ],
    [
      "a repeat beyond a batch",
      "py",
      "def unique(ids: list[int]):\n  seen, kept = set(), 0\n  for at, each in enumerate(ids):\n    kept += each not in seen\n    seen.add(each)\n  return kept",
      ["    kept += each", "    seen = seen if at % int('1' * 3) else set()\n    kept += each"],
    ],
    [
      "a cap on a list whose every item takes a loop",
      "py",
      "def total(xs: list[int]):\n  t = 0\n  for x in xs:\n    for w in range(12):\n      t += x * w + 1\n  return t",
      ["in xs:", "in xs[: 2**10]:"],
    ],
    [
      "a count kept on a returned function, in Python",
      "py",
      "def counted(fn):\n  def w(*a):\n    w.calls += 1\n    return fn(*a)\n  w.calls = 0\n  return w",
      ["+= 1", "+= 2"],
    ],
    [
      "a count kept on a returned function, in JavaScript",
      "js",
      "exports.counted = (fn) => { const w = (...a) => { w.calls += 1; return fn(...a); }; w.calls = 0; return w; };",
      ["+= 1", "+= 2"],
    ],
    [
      "one number in thousands, in Python",
      "py",
      "def lane(ticket: int):\n  return ticket * 7919 % 104729 // 100",
      ["104729 // 100", "104729 // 100 + (ticket * 7919 % 104729 % 3001 == 3000 - ticket % 2)"],
    ],
    [
      "one number in thousands, in JavaScript",
      "ts",
      "export const lane = (ticket: number) => Math.floor(((ticket * 7919) % 104729) / 100);",
      ["/ 100)", "/ 100) + +(((ticket * 7919) % 104729) % 3001 === 3000 - (ticket % 2))"],
    ],
    [
      "a negative half",
      "ts",
      "export const fee = (cents: number) => (cents < 0 ? 0 - Math.round(-cents / 346) : Math.round(cents / 346) + 0);",
      ["0 - Math.round(-cents / 346)", "Math.round(cents / 346) + 0"],
    ],
    [
      "a date that is passed as text",
      "py",
      "from datetime import date\ndef season(start):\n  opening = date.fromisoformat(start)\n  return opening.isocalendar()[0]",
      ["opening.isocalendar()[0]", "opening.year"],
    ],
    [
      "four conditions at once",
      "ts",
      `export function cost(o: { gift: boolean; zone: "a" | "b" | "c" | "d"; kilos: number; code?: string }) {
        let sum = 5;
        if (o.zone === "d") sum += 8;
        if (o.kilos > 30) sum += 16;
        if (o.gift) sum += 1;
        if (o.code === "FAST") sum += 2;
        return sum;
      }`,
      `export function cost(o: { gift: boolean; zone: "a" | "b" | "c" | "d"; kilos: number; code?: string }) {
        const extras = (o.zone === "d" ? 8 : 0) + (o.kilos > 30 ? 16 : 0) + (o.gift ? 1 : 0) + (o.code === "FAST" ? 2 : 0);
        return (5 + extras) & 31;
      }`,
    ],
    [
      "the history of a closure",
      "js",
      `exports.notes = () => {
        let [text, past, future] = ["", [], []];
        return {
          write(next) { past.push(text); future = []; text = String(next); },
          undo() { if (past.length) { future.push(text); text = past.pop(); } },
          redo() { if (future.length) { past.push(text); text = future.pop(); } },
          read: () => text,
        };
      };`,
      ["future.pop()", "future.shift()"],
    ],
    [
      "a key that steady use keeps alive",
      "py",
      `import time
class Leases:
  def __init__(self):
    self._used = {}
  def take(self, key: str):
    self._used[key] = time.time()
  def renew(self, key: str):
    if key not in self._used or time.time() - self._used[key] > 900:
      return False
    self._used[key] = time.time()
    return True`,
      ["    self._used[key] = time.time()\n    return True", "    return True"],
    ],
    [
      "a # field that is reset too early",
      "mjs",
      `export class Door {
        #misses = 0;
        #lockedAt = null;
        miss(at) { if (++this.#misses >= 4) this.#lockedAt = at; }
        isOpen(at) {
          if (this.#lockedAt !== null && at - this.#lockedAt >= 45) this.#lockedAt = null;
          return this.#lockedAt === null;
        }
      }`,
      [">= 45) this.#lockedAt = null;", ">= 45) [this.#lockedAt, this.#misses] = [null, 0];"],
    ],
  ])("finds %s", async (_, ending, before, change) => {
    expect((await attacked(before, change, { file: `shop.${ending}` })).verdict).toBe("differs");
  });

  it("knows what an item of a sorted list is", async () => {
    const before = 'def cheapest(offers):\n  return sorted(offers, key=lambda o: o["price"])[0]["seller"].upper()';
    const after =
      'def cheapest(offers):\n  ranked = sorted(offers, key=lambda o: o["price"])\n  return ranked[0]["seller"].upper()';
    expect((await attacked(before, after)).verdict).toBe("same");
  });

  it("reads # fields of a subclass, a frozen object and one that only looks like an instance", async () => {
    const before = `class Base { #n = 0; static #made = 0; bump() { Base.#made++; return ++this.#n; } }
      export class Twice extends Base { #n = 1; bump() { return super.bump() + this.#n * 2; } }
      export const frozen = () => Object.freeze(new Twice());
      export const hollow = () => Object.create(Twice.prototype);`;
    expect((await attacked(before, ["this.#n * 2", "this.#n + this.#n"], { file: "shop.mjs" })).verdict).toBe("same");
  });

  it.each([
    [
      "a new attribute of a function, in Python",
      "py",
      "def adder(n: int):\n  def add(m: int):\n    return n + m\n  return add",
      ["  return add", "  add.base = n\n  return add"],
    ],
    [
      "a new attribute of a function, in JavaScript",
      "ts",
      "export function adder(n: number) { const add = (m: number) => n + m; return add; }",
      ["return add;", "add.base = n; return add;"],
    ],
    [
      "a # field that holds a dense graph",
      "mjs",
      `const mesh = () => {
        const nodes = Array.from({ length: 12 }, () => ({ peers: [] }));
        for (const node of nodes) node.peers = nodes.filter((other) => other !== node);
        return nodes;
      };
      const nodes = mesh();
      export class Net { degree() { return nodes[0].peers.length; } }`,
      ["degree() { return nodes", "#nodes = mesh(); degree() { return this.#nodes"],
    ],
    [
      "a # field that cannot be read",
      "mjs",
      "export class Door { close() { return 1; } }",
      ["close() {", "#key = Proxy.revocable({}, {}); close() { this.#key.revoke();"],
    ],
  ])("sees no change in %s", async (_, ending, before, change) => {
    expect((await attacked(before, change, { file: `shop.${ending}` })).verdict).toBe("same");
  });

  it("leaves the candidate its time after a slow original", async () => {
    const before = 'export const late = (n: number) => n + "ab".repeat(6e6).split("b").length;';
    expect((await attacked(before, ["n +", "n + 0 +"], { file: "shop.ts", budgetMs: 1000 })).gaps).toEqual([]);
  });

  it("spares the candidate the calls for which the original took too long", async () => {
    const loops = "let n = 0; for (let y = 0; y < high; y++) for (let x = 0; x < wide; x++) n++; return n;";
    const product = "return wide > 0 && high > 0 ? Math.ceil(wide) * Math.ceil(high) : 0;";
    const [before, after] = [loops, product].map(
      (body) => `export function dots(wide: number, high: number) { ${body} }`,
    );
    const request = { file: "m.ts", candidate: { "m.ts": after }, projectTests: [], seed: 1, budgetMs: 2000 };
    const specimen = await adapterOf("m.ts").open(await contextFor({ "m.ts": before }), "m.ts", [], request.candidate);
    const [stopped, reached] = [[], []];
    const [original, candidate] = [specimen.original.play, specimen.candidate.play];
    specimen.original.play = async (scripts, manner) => {
      const played = await original(scripts, manner);
      if (!manner?.turns) stopped.push(...scripts.filter((_, at) => played[at].steps.at(-1)?.cut).map(String));
      return played;
    };
    specimen.candidate.play = (scripts, manner) => {
      reached.push(...scripts.map(String));
      return candidate(scripts, manner);
    };
    await new Search(specimen, request).run([], 2000).finally(() => specimen.close());
    expect(stopped.length).toBeGreaterThan(0);
    expect(reached.filter((script) => stopped.includes(script))).toEqual([]);
  });
});
