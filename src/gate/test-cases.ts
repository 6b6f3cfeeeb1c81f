import { lineFinder } from "../languages/syntax/lines.ts";
import type { Range, Source } from "../languages/syntax/tree.ts";
import { contains, findAll, functionsIn } from "../languages/syntax/walk.ts";
import { languageOf } from "../languages/syntax-of.ts";
import type { ProjectPath } from "../languages/types.ts";

export interface TestCase {
  file: ProjectPath;
  name: string;
  line: number;
  /** Without its name, comments and layout. */
  code: string;
  /** How many marks on it, or around it, keep it from counting. */
  skips: number;
}

export interface TestFile {
  cases: TestCase[];
  /** The lines outside the tests, but for imports. Absent if the file is no text. */
  rest?: string;
}

type Found = Range & { name: string; title: string; around: string };

const skipMark: RegExp =
  /\b(skip(if|If|Unless|Test)?|importorskip|xfail|expectedFailure|SkipTest)\b|\.(todo|fails|failing|runIf)\b|\bx(it|test|describe)\(|__test__=False/g;
const declaration: RegExp =
  /^[xf]?(it|test|specify|describe|suite|context)\b(?:\.\w+(?:\([\s\S]*?\)|`[^`]*`)?)*\s*\(\s*(["'`])((?:\\.|(?!\2).)*)\2/;

/** The tests that a file declares, found without running it. */
export function readTests(file: ProjectPath, text: string | undefined): TestFile {
  const language = languageOf(file);
  if (text === undefined || !language) return { cases: [], rest: text?.replace(/\r?\n?$/gm, "\n") };
  const source = language.parse(text);
  const bare = blanked(text, source.comments);
  const found = language.name === "python" ? pythonTests(source, bare) : scriptTests(source, bare);
  const lineOf = lineFinder(text);
  const cases = found.map(({ name, title, around, start, end }): TestCase => {
    const code = tight(bare.slice(start, end).replace(title, ""));
    const marks = `${around} ${bare.slice(start, end).replace(title, "")}`.replace(/(["']).*?\1| +(?==)|(?<==) +/g, "");
    return { file, name, line: lineOf(start), code, skips: marks.match(skipMark)?.length ?? 0 };
  });
  const imports = /^(from \S+ )?import\s*(\([^)]*\)|\{[^}]*\}.*|.*)|^.*\brequire\(.*/gm;
  const lines = blanked(bare, found)
    .replace(imports, "")
    .split("\n")
    .map(tight)
    .filter((line) => /\w/.test(line));
  return { cases, rest: lines.map((line) => `${line}\n`).join("") };
}

function pythonTests({ root }: Source, bare: string): Found[] {
  const forAll = bare.match(/^(pytestmark|pytest\.|raise |__test__).*/gm)?.join(" ") ?? "";
  return functionsIn(root)
    .filter(({ node }) => node.name.name.startsWith("test"))
    .map(({ scope, node }) => {
      const owner = findAll(root, "class").findLast((each) => contains(each, node));
      const head = owner
        ? bare.slice(owner.start, owner.body.statements.find(({ kind }) => kind === "function")?.start)
        : "";
      return { start: node.start, end: node.end, name: scope, title: node.name.name, around: `${forAll} ${head}` };
    });
}

function scriptTests({ root }: Source, bare: string): Found[] {
  const declared = findAll(root, "call").flatMap((node) => {
    const [head, kind = "", , title = ""] = declaration.exec(bare.slice(node.start, node.end)) ?? [];
    return head ? { node, head: head.replace(title, ""), title, isGroup: /describe|suite|context/.test(kind) } : [];
  });
  const focused = declared.filter(({ head }) => /^f|\.only\b/.test(head));
  return declared
    .filter(({ isGroup }) => !isGroup)
    .map(({ node, title }) => {
      const groups = declared
        .filter((each) => each.isGroup && contains(each.node, node))
        .sort((a, b) => a.node.start - b.node.start);
      const isLeftOut = focused.length > 0 && !focused.some((each) => contains(each.node, node));
      const name = [...groups.map((group) => group.title), title].join(" > ");
      const around = [...groups.map(({ head }) => head), isLeftOut ? "skip" : ""].join(" ");
      return { start: node.start, end: node.end, name, title, around };
    });
}

/** With spaces in place of these ranges, so that every offset stays. */
function blanked(text: string, ranges: Range[]): string {
  const units = text.split("");
  for (const { start, end } of ranges) units.fill(" ", start, end);
  return units.join("");
}

/** Strings keep their insides, and lose only the kind of their quotes. */
function tight(code: string): string {
  return code.replace(/(["'])((?:\\.|(?!\1).)*)\1|[\s;]|,(?=\s*[)\]}])/g, (_, quote, inside) =>
    quote ? `"${inside}"` : "",
  );
}
