import { describe, expect, it } from "vitest";
import { isSoundPattern } from "../../src/languages/python/syntax/patterns.ts";
import { closeToWith } from "../../src/rewrite/rules/close-to-with.ts";
import { compilePattern } from "../../src/rewrite/rules/compile-pattern.ts";
import { ifChainToDispatch } from "../../src/rewrite/rules/if-chain-to-dispatch.ts";
import { ifChainToLookup } from "../../src/rewrite/rules/if-chain-to-lookup.ts";
import { nameMagicValue } from "../../src/rewrite/rules/name-magic-value.ts";
import { expectRewrite, isOffered, python, rewritten } from "./expectations.ts";

/** Each refusal is one small change to code that the rule takes. */
function declines(rule, taken, refusals) {
  it.each(refusals)("declines %s", (_, from, to) => {
    expect(isOffered(rule, taken)).toBe(true);
    expect(isOffered(rule, taken.replace(from, to))).toBe(false);
  });
}

const by = async (rule, text) => (await rewritten(text, { rules: [rule.name] })).text;

describe("if-chain-to-lookup", () => {
  const chain = python`
    def label(code):
        if code == 1:
            return "one"
        elif code in (2, 3):
            return "few"
        if code == 4 or code == 5:
            return "some"
        if code == 6:
            return "six"
        else:
            raise ValueError(code)
  `;

  it("lets a subject with no hash fall through, outside the handler", () =>
    expectRewrite(
      ifChainToLookup,
      `#!/usr/bin/env python\n# Names a code.\n${chain}`,
      python`
        #!/usr/bin/env python
        _LABEL_BY_CODE = {
            1: "one",
            2: "few",
            3: "few",
            4: "some",
            5: "some",
            6: "six",
        }


        # Names a code.
        def label(code):
            try:
                return _LABEL_BY_CODE[code]
            except (KeyError, TypeError):
                pass
            raise ValueError(code)
      `,
    ));

  it("takes a name that is free, and keeps the file's line ends", async () => {
    const text = await by(ifChainToLookup, `_LABEL_BY_CODE = 1\n${chain}`.replaceAll("\n", "\r\n"));
    expect(text).toContain("return _LABEL_TABLE[code]");
    expect(text).not.toMatch(/[^\r]\n/);
  });

  it("keeps a fall-through that runs code lazy", async () => {
    const text = await by(ifChainToLookup, ifChainToLookup.example.before.replace("return 0", "return ask()"));
    expect(text).toContain(
      "if country in _RATE_BY_COUNTRY:\n        return _RATE_BY_COUNTRY[country]\n    return ask()",
    );
  });

  declines(ifChainToLookup, chain, [
    ["a repeated key", "== 6", "== 0x1"],
    ["True, which equals 1", "== 6", "== True"],
    ["1.0, which equals 1", "== 6", "== 1.0"],
    ["bytes, which equal a bytearray", "== 6", '== b"6"'],
    ["a key that may be rebound", "== 6", "== SIX"],
    ["a set, which hashes the subject", "(2, 3)", "{2, 3}"],
    ["a substring test", "(2, 3)", '"23"'],
    ["a mutable value", '"six"', "([],)"],
    ["a value that runs code", '"six"', 'f"{code}"'],
    ["an attribute", /code (==|in)/g, "code.id $1"],
    ["a second subject", "code == 6", "other == 6"],
    ["a comment", '"six"', '"six"  # rare'],
    ["a shadowed KeyError", "def ", "KeyError = 1\ndef "],
    [
      "an else that would run inside the handler",
      /return |(?<= )if (?=code == [46])/g,
      (x) => (x === "if " ? "elif " : "name = "),
    ],
  ]);
});

describe("if-chain-to-dispatch", () => {
  const chain = python`
    class Shell:
        def run(self, word, job):
            if word == "a":
                return self.a(job)
            if word == "b":
                return self.b(job)
            if word == "c":
                return self.c(job)
            if word == "d":
                return self.d(job)
            return self.a(job)
        def a(self, job): ...
        def b(self, job): ...
        def c(self, job): ...
        def d(self, job): ...
  `;

  it("calls the handler outside the try, so that its own KeyError escapes", async () => {
    expect(await by(ifChainToDispatch, chain)).toContain(
      "handler = handlers[word]\n        except (KeyError, TypeError):\n            handler = self.a\n        return handler(job)\n",
    );
  });

  declines(
    ifChainToDispatch,
    `${ifChainToDispatch.example.before.replace("def pause", "def rest")}def pause(job): ...\n`,
    [["a decorator that may call it before a handler exists", "def run", "@at_once\ndef run"]],
  );

  declines(ifChainToDispatch, chain, [
    ["other arguments", "self.d(job)", "self.d(word)"],
    ["a method that may be missing", "def d(", "def e("],
    ["a property", "def d(", "@property\n    def d("],
    ["a name that is taken", "word, job", "word, job, handler"],
    ["a rebound self", 'if word == "a"', 'self = job\n        if word == "a"'],
  ]);
  declines(ifChainToDispatch, ifChainToDispatch.example.before, [
    ["a function that is defined after a call may run", /(def pause.*\n)([\s\S]*)/g, "$2run(1, 2)\n$1"],
    ["a function that is bound twice", "def run", "del pause\ndef run"],
  ]);
});

describe("close-to-with", () => {
  it("knows the standard library's files", async () => {
    const text = `import gzip\n${closeToWith.example.before.replace("open", "gzip.open")}`;
    expect(await by(closeToWith, text)).toContain("with gzip.open(path) as file:");
  });

  declines(closeToWith, closeToWith.example.before, [
    ["an unknown object", "open(", "connect("],
    ["a shadowed open", "(path):", "(path, open):"],
    ["a module that is not imported", "open(", "gzip.open("],
    ["a file that is rebound", "print(line)", "file = open(line)"],
    ["more cleanup", "file.close()", "file.close()\n        done()"],
    ["a statement before the try", "    try:", "    check()\n    try:"],
    ["a handler", "    finally:", "    except OSError:\n        pass\n    finally:"],
    ["a comment on the close", "file.close()", "file.close()  # always"],
  ]);
});

describe("compile-pattern", () => {
  declines(compilePattern, compilePattern.example.before, [
    ["flags", ", line)", ", line, re.I)"],
    ["a pattern that does not compile", "(.*)", "(.*)("],
    ["a pattern that is not constant", 'r"#', 'f"{line}'],
    ["another module", "import re", "import regex as re"],
    ["a module that is imported later", /(import re\n)([\s\S]*)/g, "$2$1"],
    ["a single use outside a loop", "for line in lines", "if lines and line"],
    ["a pattern with no good name", /heading/g, "m"],
  ]);

  it.each([String.raw`r"(?P<n>\d+)[\w\-.]{2,3}\Z"`, '"^a|b$"'])("trusts %s", (literal) => {
    expect(isSoundPattern(literal)).toBe(true);
  });
  it.each(
    String.raw`r"[\w-a]" r"\p{L}" r"(?<n>a)" r"(?<=a+)b" r"[[:a:]]" r"[]" r"[^]" r"\2" r"(?P<n>a)|(?P<n>b)" "\d" r"a**" r"[\Z]"`.split(
      " ",
    ),
  )("does not trust %s", (literal) => {
    expect(isSoundPattern(literal)).toBe(false);
  });
});

describe("name-magic-value", () => {
  declines(nameMagicValue, nameMagicValue.example.before, [
    ["two uses", "files(timeout=30)", "files()"],
    ["a number that means two things", "files(timeout=30)", "files(timeout=30, days=30)"],
    ["a name with two values", "def ", "def g(): wait(timeout=60)\ndef "],
    ["a use in a simple function", "def ", "def g(): wait(timeout=30)\ndef "],
    ["a name that says nothing", /timeout/g, "n"],
    ["a plain variable", /return client.\w+\((.*)\)/g, "$1"],
    ["an ordinary number", /30/g, "1"],
    ["a name that is taken", "def ", "_TIMEOUT = None\ndef "],
  ]);
});
