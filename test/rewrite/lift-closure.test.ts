import { describe, expect, it } from "vitest";
import { liftClosure } from "../../src/rewrite/rules/lift-closure.ts";
import { indent, isOffered, printedBy, rewritten } from "./expectations.ts";

function home({
  signature = "render(rows, width)",
  before = "",
  head = "def pad_cell(cell):",
  value = "cell.ljust(width)",
  use = "pad_cell(cell)",
  after = "",
} = {}) {
  const closure = `${head}\n    if len(cell) > 3:\n        return cell\n    return ${value}\n`;
  const loops = `for row in rows:\n    for cell in row:\n        if cell:\n            if cell != "-":\n                print(${use})\n`;
  return `def ${signature}:\n${indent(`${before}${closure}\n${loops}${after}`)}`;
}
const inClass = (parts) =>
  `class Table:\n    fill = "."\n\n${indent(home({ signature: "render(self, rows, width)", ...parts }))}`;

/** Lifts, and checks that the program prints what it did. */
async function lifted(code) {
  const driver = `${code.startsWith("class") ? "Table()." : ""}render([["a", "-", "long"]], 3)`;
  const { text } = await rewritten(code, { rules: [liftClosure.name] });
  expect(printedBy(`${text}\n${driver}`)).toBe(printedBy(`${code}\n${driver}`));
  return text;
}

describe("lift-closure", () => {
  it.each([
    [
      "lifts a generator that is used up at once",
      home({ value: "(yield cell)", use: "list(pad_cell(cell))" }),
      "list(_pad_cell(",
    ],
    [
      "makes a method of one that uses self",
      inClass({ value: "cell + self.fill" }),
      "\n    def _pad_cell(self, cell):",
    ],
    ["makes a static method of one that does not", inClass(), "@staticmethod\n    def _pad_cell(width, cell):"],
    [
      "hands the captures to a call of itself",
      home({ value: 'pad_cell(cell + "." * width)' }),
      "return _pad_cell(width, cell + ",
    ],
    [
      "gives a method that calls itself a receiver",
      inClass({ value: 'pad_cell(cell + ".")' }),
      "return self._pad_cell(cell + ",
    ],
    ["takes the comment above along", home({ before: "# Never cuts.\n" }), "\n\n\n# Never cuts.\ndef _pad_cell("],
    [
      "keeps plain defaults and hints",
      home({ head: "def pad_cell(cell: str, *, end='') -> str:" }),
      "def _pad_cell(width, cell: str, *, end=",
    ],
    [
      "lifts a sorting key that captures nothing",
      home({ value: "cell * 2", use: "sorted(row, key=pad_cell)" }),
      "key=_pad_cell",
    ],
    [
      "adds the home's topic to a name of one word",
      home({ signature: "render_table(rows, width)" })
        .replaceAll("pad_cell", "pad")
        .concat("\n\nrender = render_table\n"),
      "def _pad_table(",
    ],
  ])("%s", async (_, code, expected) => {
    expect(await lifted(code)).toContain(expected);
  });

  it("offers for the code that the refusals start from", () => {
    expect(isOffered(liftClosure, home())).toBe(true);
  });
  it.each(
    Object.entries({
      "a simple home": home().replace(/ {4}for row[\s\S]*/, "    print(pad_cell(rows))\n"),
      "a capture that is rebound": home({ after: "width = 1\n" }),
      "a capture that is bound in a loop": home({ value: "cell + row[0]" }),
      "a capture that may be unbound": home({ before: "if rows:\n    end = 1\n", value: "end" }),
      "three captures": home({ before: "end = 1\n", value: "rows, width, end" }),
      "another closure as a capture": home({ before: "def trim(cell):\n    return cell\n", value: "trim(cell)" }),
      "a capture that is hidden at a call": home({ use: "[pad_cell(cell) for width in row]" }),
      "a receiver that is hidden at a call": inClass({ use: "[pad_cell(cell) for self in row]" }),
      "a closure that escapes": home({ value: "cell", after: "return pad_cell\n" }),
      "a callback that captures": home({ use: "sorted(row, key=pad_cell)" }),
      "a closure that is redefined": home({ after: "pad_cell = None\n" }),
      "a call before the definition": home({ before: "pad_cell(rows)\n" }),
      "spread arguments": home({ use: "pad_cell(*row)" }),
      "a bare generator as the argument": home({ use: "pad_cell(x for x in row)" }),
      "keywords that could meet a capture": home({ head: "def pad_cell(cell, **options):" }),
      "a decorator": home({ head: "@cache\ndef pad_cell(cell):" }),
      "a decorated home, which may run at once": `@now\n${home()}`,
      "a default that runs code": home({ head: "def pad_cell(cell, seen=[]):" }),
      "a hint that may not exist yet": home({ head: "def pad_cell(cell: Cell):" }),
      nonlocal: home({ head: "def pad_cell(cell):\n    nonlocal width" }),
      "super()": inClass({ value: "super().pad(cell)" }),
      "a function within, whose name would change": home({ head: "def pad_cell(cell):\n    def show(): pass" }),
      "a home that reads its locals": home({ after: "return locals()\n" }),
      "a comment that may head more than the closure": home({ before: "# Print the cells.\n" }).replace("\n\n", "\n"),
      "a generator that is handed on": home({ value: "(yield cell)" }),
      "a call that prints its own spelling": home({ use: 'f"{pad_cell(cell)=}"' }),
      "a string that would become documentation": home().replace("    for row", '    "Print."\n    for row'),
      "an arrow within a hint": home({ head: 'def pad_cell(cell: "str -> str"):' }),
      "a name that is taken": `_pad_cell = 1\n${home()}`,
      "a name that says nothing": home().replaceAll("pad_cell", "helper"),
    }),
  )("declines %s", (_, code) => {
    expect(isOffered(liftClosure, code)).toBe(false);
  });
});
