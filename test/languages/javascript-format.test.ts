import { expect, it } from "vitest";
import { bundledStyle, projectStyle } from "../../src/languages/javascript/format.ts";
import { restyle } from "../../src/languages/javascript/syntax/restyle.ts";
import { applyEdits, foldAll } from "../../src/rewrite/edits.ts";
import { sandbox, workspaceWith } from "../project/projects.ts";

async function restyled(before: string, after: string, files: Record<string, string> = {}) {
  const workspace = await workspaceWith({ "package.json": "{}", "src/a.js": before, ...files });
  const style = projectStyle({ workspace, sandbox }, "src/a.js", before);
  return applyEdits(after, await restyle("src/a.js", before, after, { ...style, lineLength: 50 }));
}

it("wraps only the long lines that were written, in the file's own habits", async () => {
  const moved = "\tlog( 'an old line that is much too long',a,b,c,d,e,f )\r\n";
  const before = `function f(a){\r\n${moved}\treturn 'x'\r\n}\r\n`;
  const body =
    "\tg( a )\r\n\tif (firstCondition(a) && secondCondition(a) && third(a)) {\r\n\t\treturn someHelper(firstArgument, secondArgument, 'third')\r\n\t}\r\n";
  expect(await restyled(before, `function f(a){\r\n${moved}${body}}\r\n`)).toBe(
    `function f(a){\r\n${moved}${[
      "\tg( a )",
      "\tif (",
      "\t\tfirstCondition(a) &&",
      "\t\tsecondCondition(a) &&",
      "\t\tthird(a)",
      "\t) {",
      "\t\treturn someHelper(",
      "\t\t\tfirstArgument,",
      "\t\t\tsecondArgument,",
      "\t\t\t'third'",
      "\t\t)",
      "\t}",
      "}",
      "",
    ].join("\r\n")}`,
  );
});

const before = "if (a) {\n  send(\n    'first',\n    'second',\n  );\n}\n";
const after = "send(\n  'first',\n  'second',\n);\nf( 1 );\n";

it("keeps a file as the project's configuration wants it, moved code included", async () => {
  const files = {
    "prettier.config.cjs": 'module.exports = require("house-style");',
    "node_modules/house-style/index.js": "module.exports = { printWidth: 24, singleQuote: true };",
  };
  expect(await restyled(before, after, files)).toBe("send('first', 'second');\nf(1);\n");
  expect(await restyled(before, after, { ...files, ".prettierignore": "src\n" })).toBe(after);
});

it("prefers the project's own copy of prettier", async () => {
  const files = {
    "package.json": '{ "devDependencies": { "prettier": "2" } }',
    "node_modules/prettier/index.js": `module.exports = {
      resolveConfig: () => null, getFileInfo: () => ({}), format: (text) => text.replace("( 1 )", "(  1  )") };`,
  };
  expect(await restyled(before, after, files)).toBe(after.replace("( 1 )", "(  1  )"));
});

it.each([
  ["biome.json", "@biomejs/biome/bin/biome", "format --stdin-file-path=src/a.js"],
  [".oxfmtrc.json", "oxfmt/bin/oxfmt", "--stdin-filepath=src/a.js"],
])("follows the formatter of a project that has %s", async (settings, program, flags) => {
  const script = `if (process.argv.slice(2).join(" ") === "${flags}")
    process.stdout.write(require("fs").readFileSync(0, "utf8").replace("( 1 )", "(1)"));`;
  const files = { [settings]: "{}", [`node_modules/${program}`]: script };
  expect(await restyled(before, after, files)).toBe(after.replace("( 1 )", "(1)"));
  expect(await restyled(before, after, { [settings]: "{}" })).toBe(after);
});

it("folds an edit where no step wrote into the nearest step", () => {
  const steps = [{ edits: [{ start: 2, end: 3, text: "BB" }] }, { edits: [{ start: 9, end: 10, text: "EE" }] }];
  const text = foldAll(steps, "a BB c d EE", [{ start: 0, end: 1, text: "AAA" }]);
  expect(text).toBe("AAA BB c d EE");
  expect(applyEdits("a b c d e", steps[0].edits)).toBe("AAA BB c d e");
  expect(applyEdits("AAA BB c d e", steps[1].edits)).toBe(text);
});

it("lays out each long line but the one whose operators prettier would regroup", async () => {
  const [call, regrouped] = [
    "send(firstArgument, secondArgument, third);",
    "isReady = firstCondition && (second && third);",
  ];
  const after = `${call}\n${regrouped}\nre${call}\n`;
  const edits = await restyle("a.js", "", after, { ...bundledStyle("a.js"), lineLength: 40 });
  expect(edits.map(({ start, end }) => `${after.slice(start, end)};`)).toEqual([call, `re${call}`]);
});
