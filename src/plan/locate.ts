import { posix } from "node:path";
import picomatch from "picomatch";
import type { ProjectPath } from "../languages/types.ts";
import { moduleName, type Project } from "./project.ts";
import type { Demand, Touched } from "./types.ts";
import { everywhere, glossary } from "./vocabulary.ts";

/** The code that a demand touches. Paths are trusted most, then identifiers, then ordinary words. */
export function locate({ text, kind }: Demand, project: Project): Touched[] {
  const whole = (path: ProjectPath, isGuess = false): Touched => ({
    path,
    names: [],
    code: project.text(path),
    isGuess,
  });
  const tokens = tokensOf(text, project);
  const words = tokens.flatMap((token) => (isPath(token, project) ? [] : token.split(/[./]/))).filter(isTelling);
  const identifiers = words.filter((word) => /_|[a-z][A-Z]/.test(word) || isMarkedAsCode(word, text));

  const named = namedFiles(text, project);
  if (named.length > 0) {
    const narrowed = definitions(named.length === 1 ? words : identifiers, named, project, false);
    const isOneFolder = tokens.filter((token) => isPath(token, project)).length === 1;
    if (narrowed.length > 0 && isOneFolder && kind !== "batch") return narrowed;
    return named.map((path) => narrowed.find((each) => each.path === path) ?? whole(path));
  }
  if (kind === "batch" && identifiers.length > 0) {
    const use = new RegExp(`\\b(?:${identifiers.join("|")})\\b`);
    const users = project.files.filter((file) => use.test(project.text(file)));
    if (users.length > 0) return users.map((path) => whole(path));
  }
  const defined = definitions(identifiers, project.sources, project, false);
  if (defined.length > 0) return defined;

  const isProse = kind === "docs" && !/docstring|comment|[jt]sdoc|注释/i.test(text);
  const pool = isProse ? project.files.filter((file) => /\.(md|mdx|rst|adoc)$/.test(file)) : project.sources;
  const translated = Object.entries(glossary).flatMap(([term, english]) =>
    text.includes(term) ? english.split(" ") : [],
  );
  const wanted = new Set([...words, ...translated].map(stem));
  const isWanted = (name: string): boolean => wanted.has(stem(name));
  // "The shell completion code" is shell_completion.py sooner than completion.py.
  const pairs = new Set(tokens.slice(1).map((token, index) => stem(tokens[index] + token)));
  const guesses = [
    () => pool.filter((file) => pairs.has(stem(moduleName(file)))).map((path) => whole(path, true)),
    () => pool.filter((file) => isWanted(moduleName(file))).map((path) => whole(path, true)),
    () => pool.filter((file) => posix.dirname(file).split("/").some(isWanted)).map((path) => whole(path, true)),
    () => definitions([...words, ...translated], pool, project, true),
    () => (everywhere.test(text) ? pool.map((path) => whole(path)) : []),
    () => pool.filter((file) => moduleName(file).split(/[_.-]/).some(isWanted)).map((path) => whole(path, true)),
  ];
  for (const guess of guesses) {
    const found = guess();
    if (found.length > 0) return found;
  }
  return [];
}

/** The files that a text gives by path, name, folder or glob. */
export function namedFiles(text: string, project: Project): ProjectPath[] {
  const byToken = tokensOf(text, project).flatMap((token) => (isPath(token, project) ? filesAt(token, project) : []));
  // Names with spaces or Chinese characters are no single token.
  const unusual = project.files.filter((file) => /[^!-~]/.test(file) && text.includes(posix.basename(file)));
  return [...new Set([...byToken, ...unusual])];
}

/** File names in a text that the project does not have. */
export function missingFiles(text: string, project: Project): string[] {
  return tokensOf(text, project).filter(
    (token) => /\w\.(py|[cm]?[jt]sx?|md|go|rs|java)$/.test(token) && filesAt(token, project).length === 0,
  );
}

function tokensOf(text: string, { root }: Project): string[] {
  const relative = text.replaceAll(`${root}/`, "").replaceAll("\\", "/");
  const tokens = (relative.match(/[\w./*-]+/g) ?? []).map((token) => token.replace(/^\.\/|\.+$/g, ""));
  return [...new Set(tokens)].filter((token) => /\w/.test(token));
}

function isPath(token: string, project: Project): boolean {
  return (
    /[./]|^(?:src|lib|readme|changelog|license|makefile|dockerfile)$/i.test(token) && filesAt(token, project).length > 0
  );
}

function filesAt(token: string, { files, sources }: Project): ProjectPath[] {
  if (token.includes("*")) {
    const matches = picomatch(token, { basename: !token.includes("/") });
    return files.filter((file) => matches(file));
  }
  if (files.includes(token)) return [token];
  const tail = `/${token.replace(/\/$/, "").toLowerCase()}`;
  const dotted = tail.replaceAll(".", "/");
  const same = files.filter((file) => {
    const path = `/${file.toLowerCase()}`;
    const bare = path.replace(/\.\w+$/, "");
    return path.endsWith(tail) || bare.endsWith(tail) || bare.endsWith(dotted);
  });
  if (same.length > 0 && !token.endsWith("/")) return same;
  const isInside = (file: ProjectPath): boolean => `/${file.toLowerCase()}`.includes(`${tail}/`);
  const code = sources.filter(isInside);
  return code.length > 0 ? code : files.filter(isInside);
}

/** Found by their first line and indentation, which serves every language alike. */
function definitions(names: string[], files: ProjectPath[], project: Project, isGuess: boolean): Touched[] {
  if (names.length === 0) return [];
  const any = names.join("|");
  const header = new RegExp(
    String.raw`^([ \t]*)(?:(?:export|default|async|pub|public|private|static|abstract) )*` +
      String.raw`(?:(?:def|class|function\*?|func|fn|interface|struct) (${any})\b|(?:const|let) (${any}) = (?:async|function|\()|(${any})\(.*\{\r?$)`,
    "gm",
  );
  return files.flatMap((path) => {
    const text = project.text(path);
    const found = [...text.matchAll(header)];
    if (found.length === 0) return [];
    const bodies = found.map(({ index, 1: indent = "" }) => {
      const from = text.slice(index);
      const end = from.search(new RegExp(String.raw`\n[ \t]{0,${indent.length}}[^\s)}\]]`));
      return (end < 0 ? from : from.slice(0, end)).trimEnd();
    });
    const defined = new Set(found.map((match) => match[2] ?? match[3] ?? match[4] ?? ""));
    return { path, names: [...defined], code: bodies.join("\n"), isGuess };
  });
}

function isMarkedAsCode(word: string, text: string): boolean {
  return new RegExp(`\`${word}|\\b${word}(?:\\(| ?(?:函数|方法|类)| (?:function|method|class)\\b)`).test(text);
}

const common: Set<string> = new Set(
  `the and for with that this from into when all any not new add fix use run set get make update change remove delete
  create build refactor rename format split implement support code file files function method class module test tests
  docs doc src lib app bug error feature project small should while switch catch its are our can how`.split(/\s+/),
);

function isTelling(word: string): boolean {
  return (
    /^[a-z_][\w-]+$/i.test(word) &&
    !/^(in|of|to|on|by|is|it|as|at|or|an|up|so|if)$/i.test(word) &&
    !common.has(word.toLowerCase())
  );
}

function stem(word: string): string {
  return word
    .toLowerCase()
    .replace(/^auth(?:entication|orization)$/, "auth")
    .replace(/[_-]|s$/g, "");
}
