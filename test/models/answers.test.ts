import { describe, expect, it } from "vitest";
import { blocksIn } from "../../src/agents/models/answer.ts";
import { Vault } from "../../src/agents/models/vault.ts";
import { chooseUnits } from "../../src/agents/wukong/model/units.ts";
import { languageOf } from "../../src/languages/syntax-of.ts";
import { applyEdits } from "../../src/rewrite/edits.ts";
import { contextOf, functionParts, halvesOf, wholeFile } from "../../src/rewrite/parts/part.ts";
import { splice } from "../../src/rewrite/parts/splice.ts";

const cart = `"""Carts."""
import os

RATE = 2
OTHER = 3


class Cart:
    # What it costs.
    def total(self, n):
        note = """a
  b"""
        if n:
            return n * RATE
        return note

    def size(self):
        return 0
`;
const partOf = (file, text, scope) =>
  functionParts(file, languageOf(file).parse(text)).find((part) => part.scope === scope);
function put(code, text = cart, file = "m.py", scope = "Cart.size") {
  const spliced = splice(partOf(file, text, scope), text, code);
  return typeof spliced === "string" ? spliced : applyEdits(text, spliced.edits);
}

describe("a model's code", () => {
  const wanted = cart.replace("return 0", "return 1");

  it.for([
    "    def size(self):\n        return 1",
    "def size(self):\n    return 1",
    "def size(self):\n        return 1",
    "def size(self):\n\treturn 1",
    "      def size(self):\n        return 1",
    "import os\n\nclass Cart:\n    def size(self):\n        return 1",
  ])("goes in whatever its indentation: %j", (code) => {
    expect(put(code)).toBe(wanted);
    expect(put(code, cart.replaceAll("\n", "\r\n"))).toBe(wanted.replaceAll("\n", "\r\n"));
  });

  it("leaves the inside of a string alone", () => {
    const code = '# What it costs.\ndef total(self, n):\n    note = """a\n  b"""\n    return n * RATE if n else note';
    expect(put(code, cart, "m.py", "Cart.total")).toContain('        note = """a\n  b"""\n        return n * RATE if');
  });

  it("has its imports put with the others", () => {
    expect(put("import re\n\ndef size(self):\n    return 1")).toBe(wanted.replace("os\n", "os\nimport re\n"));
    const script = '"use strict";\n\nconst api = {\n  one() {\n    return 0;\n  },\n  two: 2,\n};\n';
    expect(put('const os = require("os");\none() {\n    return 1;\n}', script, "m.js", "one")).toBe(
      script.replace("0", "1").replace("\n", '\nconst os = require("os");\n'),
    );
  });

  it.for([
    ["def size(self):\n    ...", /leaves code out/],
    ["def size(self):\n    # rest of the code unchanged\n    return 1", /leaves code out/],
    ["def size(self):\n    return (1", /does not parse/],
    ["def length(self):\n    return 1", /must define `Cart.size`/],
    ["def size(self):\n    return 1\n\ndef total(self, n):\n    return 0", /`total` is defined twice/],
  ])("is refused: %j", ([code, why]) => expect(put(code)).toMatch(why));

  it("is found among chatter, and only in a closed fence", () => {
    const answer = "<think>\n```\nno\n```\n</think>Sure!\n\n**a.py**\n````py\nx = '''\n```\n'''\n````\nEnjoy.";
    expect(blocksIn(answer)).toEqual([{ label: "**a.py** py", code: "x = '''\n```\n'''" }]);
    expect(blocksIn("```\nx = 1")).toBeUndefined();
  });
});

describe("what a model is shown", () => {
  it("is only what the function uses", () => {
    expect(contextOf(partOf("m.py", cart, "Cart.total"), languageOf("m.py").parse(cart))).toBe("RATE = 2\nclass Cart:");
  });

  it("is one function at least, and never code that is out of bounds", () => {
    const scopes = (text, wanted = {}, file = "m.py") =>
      chooseUnits({ [file]: text }, { wishes: [], steps: [], ...wanted }).map(({ parts }) => parts[0].scope);
    expect(scopes(cart)).toEqual(["Cart.total"]);
    expect(scopes(cart, { wishes: ["add type hints"] })).toEqual(["Cart.total", "Cart.size"]);
    expect(scopes(cart, { wishes: ["document `size`"] })).toEqual(["Cart.size"]);
    expect(scopes(cart, { wishes: ["add type hints"], only: ["size"] })).toEqual(["Cart.size"]);
    expect(scopes(cart.replace("What it costs.", "xiyou: skip"))).toEqual(["Cart.size"]);
    expect(scopes(cart, {}, ".secrets/m.py")).toEqual([]);
  });

  it("can be halved without a parser", () => {
    const text = "a() {\n  x\n\n  y\n}\n\nb() {\n  z\n}\n";
    expect(halvesOf(wholeFile("m.sh", text), text).map((part) => part.text)).toEqual([
      "a() {\n  x\n\n  y\n}",
      "b() {\n  z\n}",
    ]);
  });

  it("holds no secret, wherever it turns up later", () => {
    const vault = new Vault();
    const pem = ["-----BEGIN RSA", "PRIVATE KEY-----\nMIIBOgIBAAJBAK\n-----END RSA", "PRIVATE KEY-----"].join(" ");
    const text = `a = "sk-${"x1".repeat(12)}"; password = "hunter2$&hunter2"\nb = """${pem}"""`;
    const hidden = vault.hide(text);
    expect(hidden).not.toMatch(/x1x1|hunter|MIIB/);
    expect(vault.reveal(hidden)).toBe(text);
    expect(vault.hide("returned hunter2$&hunter2")).not.toContain("hunter");
  });
});
