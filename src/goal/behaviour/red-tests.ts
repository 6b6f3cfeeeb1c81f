import { posix } from "node:path";
import type { Range } from "../../languages/syntax/tree.ts";
import { contains, findAll } from "../../languages/syntax/walk.ts";
import { languageOf } from "../../languages/syntax-of.ts";
import type { ProjectPath, Sources } from "../../languages/types.ts";
import { testDialectOf } from "../../languages/written/index.ts";
import { wordsIn } from "../../run/words.ts";
import { localsIn } from "./definitions.ts";

interface Mentioned {
  names: Set<string>;
  /** Where a test starts a program, these name it. */
  strings: string[];
}

/** What the red tests and their helpers name. Where the ids point at no test, the whole suite counts as red. */
export function mentionedByRed(tests: Sources, redIds: string[]): Mentioned {
  const files = Object.entries(tests).map(([file, text]) => {
    const all = testDialectOf(file)?.read(text).tests ?? [];
    const ids = redIds.filter((id) => isIn(id, file) || !Object.keys(tests).some((other) => isIn(id, other)));
    const green = all.filter(
      ({ name }) => !ids.some((id) => id.replace(/\[.*/s, "").endsWith(name) || id.endsWith(name)),
    );
    const isRed = green.length < all.length || ids.some((id) => isIn(id, file));
    return { file, text, isRed, isHelper: all.length === 0, green: green.length < all.length ? green : [] };
  });
  const counted = files.some(({ isRed }) => isRed) ? files.filter(({ isRed, isHelper }) => isRed || isHelper) : files;
  const each = counted.map(({ file, text, green }) => mentionedIn(file, text, green));
  return { names: new Set(each.flatMap(({ names }) => [...names])), strings: each.flatMap(({ strings }) => strings) };
}

function isIn(id: string, file: ProjectPath): boolean {
  return id.includes("::")
    ? id.startsWith(`${file}::`)
    : id.includes(file) || id.split(".").includes(posix.parse(file).name);
}

function mentionedIn(file: ProjectPath, text: string, green: Range[]): Mentioned {
  const [source, dialect] = [languageOf(file)?.parse(text), testDialectOf(file)];
  if (!source || !dialect) return { names: wordsIn(text), strings: [text] };
  const { imports, tests } = dialect.read(text);
  const ignored = [...green, ...findAll(source.root, "import")];
  const counts = (node: Range): boolean => !ignored.some((range) => contains(range, node));
  const locals = tests.map((range) => ({ range, names: localsIn(source, range) }));
  const names = findAll(source.root, "name")
    .filter((node) => node.use === "read" && counts(node))
    .filter((node) => !locals.some(({ range, names }) => contains(range, node) && names.has(node.name)))
    .flatMap(({ name }) => {
      const isWholeModuleCalled = imports.has(name) && text.includes(`${name}(`);
      return imports.get(name)?.member ?? (isWholeModuleCalled ? [name, "default"] : name);
    });
  const members = findAll(source.root, "member").flatMap((node) => (counts(node) ? node.name : []));
  const startsPrograms = /\b(subprocess|child_process|runpy|os\.(system|popen))\b/.test(text);
  return { names: new Set([...names, ...members]), strings: startsPrograms ? dialect.mentions(text).strings : [] };
}
