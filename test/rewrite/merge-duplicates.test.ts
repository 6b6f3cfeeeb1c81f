import { describe, expect, it } from "vitest";
import { rewrite } from "../../src/rewrite/index.ts";
import { mergeDuplicates } from "../../src/rewrite/rules/merge-duplicates.ts";
import { indent, isOffered, printedBy, python, rewritten } from "./expectations.ts";

const BLOCK = python`
  names = []
  for line in lines:
      if line.startswith("a"):
          entry = line.strip()
          if entry not in names:
              names.append(entry)
`;
/** The two functions end differently, so that only their blocks repeat. */
const fn = (name, block, parameters = "lines") =>
  `def ${name}(${parameters}):\n${indent(`${block}print(${name === "one" ? "names" : "names, len(names)"})\n`)}`;
const pair = (one, other = one, parameters = "lines") =>
  `${fn("one", one, parameters)}\n\n${fn("other", other, parameters)}`;
const method = (name, block) => indent(fn(name, block, "self, lines"));
const classes = (block) => `class ZipReader:\n${method("one", block)}\n\nclass TarReader:\n${method("other", block)}`;
const testing = (test) => BLOCK.replace('line.startswith("a")', test);

/** Merges, and checks that the program prints what it did. */
async function merged(code, driver = 'one(["a1 ", "b", "a1"]); other(["b2", "a", "b3"])') {
  const { text } = await rewritten(code, { rules: [mergeDuplicates.name] });
  expect(text).not.toBe(code);
  expect(printedBy(`${text}\n${driver}`)).toBe(printedBy(`${code}\n${driver}`));
  return text;
}

describe("merge-duplicates", () => {
  it("merges copies whose locals have other names", async () => {
    expect(await merged(pair(BLOCK, BLOCK.replaceAll("entry", "word")))).toContain("def _collect_names(lines):");
  });
  it("keeps a byte order mark first", async () => {
    const { text } = await rewritten(`\uFEFF${classes(BLOCK)}`, { rules: [mergeDuplicates.name] });
    expect(text).toMatch(/^\uFEFFdef _collect_names[^\uFEFF]*$/);
  });
  it("merges copies within one function", async () => {
    const text = await merged(fn("one", `${BLOCK}print(*names)\n${BLOCK.replace('"a"', '"b"')}`), 'one(["a", "b"])');
    expect(text).toContain('names = _collect_names(lines, "b")');
  });
  it("hands in a constant of the module", async () => {
    const code = `USER_MARK = "a"\nGROUP_MARK = "b"\n${pair(testing("line.startswith(USER_MARK)"), testing("line.startswith(GROUP_MARK)"))}`;
    expect(await merged(code)).toContain("def _collect_names(lines, mark):");
  });
  it("leaves out a copy that does not fit", async () => {
    const text = await merged(`${fn("odd", BLOCK.replace("append(entry)", "append(line)"))}\n\n${pair(BLOCK)}`);
    expect(text).toContain("names.append(line)");
  });
  it("keeps the hints that all copies share", async () => {
    const text = await merged(pair(BLOCK, BLOCK.replace('"a"', '"b"'), "lines: list[str]"));
    expect(text).toContain("def _collect_names(lines: list[str], prefix: str)");
  });
  it("makes a method for the methods of one class", async () => {
    const block = testing("line.startswith(self.__mark)");
    const code = `class Reader:\n    __mark = "a"\n\n${method("one", block)}\n${method("other", block)}`;
    expect(await merged(code, 'Reader().one(["a"]); Reader().other(["b"])')).toContain(
      "def _collect_names(self, lines):",
    );
  });
  it("makes a function for the methods of two classes", async () => {
    const text = await merged(
      classes(testing("line.startswith(self.mark)")),
      'ZipReader.mark = "a"; ZipReader().one(["a"])',
    );
    expect(text).toMatch(/^def _collect_names\(reader, lines\):/);
  });
  it("defines the function before a decorator can call its caller", async () => {
    const text = await merged(`def now(f):\n    f(["a"])\n    return f\n\n\n# Runs at once.\n@now\n${pair(BLOCK)}`);
    expect(text).toContain("return names\n\n\n# Runs at once.\n@now");
  });
  it("keeps the comments of the copy that has them", async () => {
    expect(await merged(pair(BLOCK, BLOCK.replace("strip()", "strip()  # tabs too")))).toContain("# tabs too");
  });
  it("lets a comment that every copy had stand once", async () => {
    const text = pair(BLOCK.replace("strip()", "strip()  # tabs too"));
    const result = await rewrite({ file: "module.py", text, rules: [mergeDuplicates.name], excluded: [] });
    expect(result.text.match(/# tabs too/g)).toHaveLength(1);
  });

  it("offers for the code that the refusals start from", () => {
    expect([pair(BLOCK), classes(BLOCK)].map((code) => isOffered(mergeDuplicates, code))).toEqual([true, true]);
  });
  const remarked = (remark) => BLOCK.replace("strip()", `strip()  # ${remark}`);
  const marks = pair(testing("line.startswith(A_MARK)"), testing("line.startswith(B_MARK)"));
  const printing = (code) => BLOCK.replace("line.strip()", code);
  it.each(
    Object.entries({
      "variables that play different parts": pair(BLOCK, BLOCK.replace("append(entry)", "append(line)")),
      "different methods": pair(BLOCK, BLOCK.replace("strip", "lower")),
      "different functions": pair(printing("str(line)"), printing("repr(line)")),
      "attributes that differ, since reading one may run code": pair(
        testing("line.startswith(lines.a)"),
        testing("line.startswith(lines.b)"),
      ),
      "a difference that has no good name": pair(printing("line * 2"), printing("line * 3")),
      "too many differences": pair(
        printing("f(line, top=1, left=2, size=3)"),
        printing("f(line, top=4, left=5, size=6)"),
      ),
      "too many parameters": pair(
        printing("f(line, a, b, c, d, size=1)"),
        printing("f(line, a, b, c, d, size=2)"),
        "lines, a, b, c, d",
      ),
      "a global that is rebound": `A_MARK = B_MARK = "a"\nB_MARK = "b"\n${marks}`,
      "a global that may be unbound": `A_MARK = "a"\nif x:\n    B_MARK = "b"\n${marks}`,
      "a global that is bound later": `${marks}\nA_MARK = B_MARK = "a"\n`,
      "a name that a string prints": pair(printing('f"{line=}"'), printing('f"{line=}"').replace(/\bline\b/g, "row")),
      "strings that differ in a space": pair(printing('f"{line} "'), printing('f"{line}"')),
      "different imports": pair(printing("line\n        import os"), printing("line\n        import re")),
      "different patterns": pair(
        ...["a", "b"].map((word) =>
          printing(`line\n        match line:\n            case "${word}":\n                continue`),
        ),
      ),
      "different comments": pair(remarked("tabs"), remarked("spaces")),
      "a comment that may be about what differs": pair(remarked("after the a"), BLOCK.replace('"a"', '"b"')),
      "a mangled name in two classes": classes(testing("line.__mark")),
      "super() in two classes": classes(testing("super().accepts(line)")),
      "private members of two classes": classes(testing("self._accepts(line)")),
      "whole bodies, which would leave wrappers": pair(BLOCK, BLOCK, "lines, names").replace(
        / {4}(print|names =).*\n/g,
        "",
      ),
      "a cut between a new list and the loop that fills it": pair(BLOCK, BLOCK.replace("[]", "[]  # sorted")).replace(
        "[]\n",
        "[]  # as given\n",
      ),
      "a warning that counts frames": pair(printing('_warn("old", UserWarning, 2)')),
      "the yield of a decorated function": pair(
        "for line in lines:\n    if line:\n        lines.check(line)\n        lines.mark(line)\n        lines.write(line)\n        yield line\n",
      ).replaceAll("def ", "@fixture\ndef "),
      "copies too short to be worth a function": pair("names = lines.copy()\nnames.sort()\nnames.reverse()\n"),
    }),
  )("declines %s", (_, code) => {
    expect(isOffered(mergeDuplicates, code)).toBe(false);
  });
});
