import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { marked } from "marked";
import { expect, test } from "vitest";
import { buildProgram } from "../../src/cli/program.ts";

const root = join(import.meta.dirname, "../..");
const topics = readdirSync(join(root, "docs")).filter((name) => name.endsWith(".md"));
const pages = ["README.md", ...topics.map((name) => `docs/${name}`)];
const read = (page) => readFileSync(join(root, page), "utf8");

function tokensOf(text, ...types) {
  const found = [];
  marked.walkTokens(marked.lexer(text), (token) => {
    if (types.includes(token.type)) found.push(token);
  });
  return found;
}

/** As GitHub makes them. */
function anchorsOf(text) {
  return tokensOf(text, "heading").map((heading) =>
    heading.text
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, "")
      .replaceAll(" ", "-"),
  );
}

function linksOf(text) {
  return [...marked.parse(text).matchAll(/<(?:a href|img src)="(?!\w+:)([^"]*)"/g)].map(([, link]) => decodeURI(link));
}

function brokenLinks(page, text) {
  return linksOf(text).filter((link) => {
    const [path, anchor] = link.split("#");
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(root, target)) || (anchor !== undefined && !anchorsOf(read(target)).includes(anchor));
  });
}

function outlineOf(command) {
  const shown = command.helpCommand(false).createHelp().visibleCommands(command);
  return {
    flags: ["--help", ...command.options.map(({ long }) => long)],
    commands: new Map(shown.map((each) => [each.name(), outlineOf(each)])),
  };
}

const program = outlineOf(buildProgram());
const flagsIn = (text) => text.match(/(?<![\w-])--[a-z][a-z-]*/g) ?? [];
const allFlags = ({ flags, commands }) => [...flags, ...[...commands.values()].flatMap(allFlags)];

/** The words of each `xiyou ...` in the text's code that the command does not know. */
function unknownWords(text) {
  const code = tokensOf(text, "code", "codespan").filter(({ lang }) => lang === undefined || lang === "sh");
  const lines = code.flatMap((token) => token.text.replaceAll("\\\n", " ").split("\n"));
  return lines.flatMap((line) => {
    const bare = line.replace(/"[^"]*"|'[^']*'| #.*/g, " TEXT");
    const rest = /(?:^|&& |-- |npx )(?:xiyou|node dist\/cli\.js) ([^&|;]*)/.exec(bare)?.[1] ?? "";
    let command = program;
    for (const word of rest.split(/\s+/)) {
      if (command.commands.size === 0 || !/^[a-z]/.test(word)) break;
      command = command.commands.get(word);
      if (!command) return [word];
    }
    return flagsIn(rest).filter((flag) => !command.flags.includes(flag));
  });
}

test("the checks notice a wrong link, anchor, command and flag", () => {
  const links = '[a](gone.md) [b](gate.md#gone) [c](gate.md#policy) [d](#gone) <img src="gone.png">';
  expect(brokenLinks("docs/ci.md", links)).toEqual(["gone.md", "gate.md#gone", "#gone", "gone.png"]);
  const calls = "`xiyou mend` `xiyou tasks drop`\n\n```sh\nxiyou pin a.py \\\n  --seed 2 --base main\n```";
  expect(unknownWords(calls)).toEqual(["mend", "drop", "--base"]);
});

test.each(pages)("%s links to what exists, and shows real commands", (page) => {
  expect(brokenLinks(page, read(page))).toEqual([]);
  expect(unknownWords(read(page))).toEqual([]);
});

test("a flag that is named alone belongs to some command", () => {
  // Gradle's `--offline`, and the benchmarks' scripts and peers, are not xiyou.
  const known = [...allFlags(program), "--offline"];
  for (const page of pages.filter((name) => name !== "docs/benchmarks.md")) {
    const spans = tokensOf(read(page), "codespan").filter(({ text }) => text.startsWith("--"));
    const unknown = spans.flatMap(({ text }) => flagsIn(text)).filter((flag) => !known.includes(flag));
    expect(unknown, page).toEqual([]);
  }
});

test("the README lists every page, and the page of commands every command", () => {
  expect(linksOf(read("README.md"))).toEqual(expect.arrayContaining(pages.slice(1)));
  for (const name of program.commands.keys()) expect(read("docs/commands.md")).toContain(`[\`xiyou ${name}`);
});
