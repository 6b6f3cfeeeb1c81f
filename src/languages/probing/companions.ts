import { existsSync } from "node:fs";
import { join } from "node:path";
import { wordsIn } from "../../run/words.ts";
import { layoutOf } from "../layout.ts";
import { readSource } from "../source.ts";
import type { ProjectPath, Sources, Workspace } from "../types.ts";
import type { Outline } from "./specimen.ts";

const DEFINED: RegExp =
  /\b(?:def|class|function|const|let|var)[\s*]+([\p{ID_Continue}$]+)|(?<![\p{ID_Continue}$])([\p{ID_Continue}$]+)\s*(?:[:=]\s*(?:async\s*)?(?:function\b|\(|[\w$]+\s*=>)|(?:<[^()\n]*>)?\([^()]*\)\s*(?::[^{};\n]+)?\{)/gu;
const KEYWORD: RegExp = /^(if|for|while|switch|catch|function|return|with)$/;

/** Another file of the candidate, with new code that the searched file may lead to. */
interface Companion {
  file: ProjectPath;
  /** The names that it defined before the change. */
  had: Set<string>;
}

/** The files that a file's code may have moved to. Taking one too many costs only time. */
export function companionsOf(workspace: Workspace, file: ProjectPath, candidate: Sources): Companion[] {
  const layout = layoutOf(file);
  const others = Object.entries(candidate).flatMap(([other, text]) => {
    if (other === file || layoutOf(other) !== layout) return [];
    const before = existsSync(join(workspace.original, other)) ? readSource(workspace, other) : "";
    const had = definedIn(before);
    return {
      file: other,
      text,
      had,
      isAdded: before === "",
      gained: [...definedIn(text)].filter((name) => !had.has(name)),
    };
  });
  if (others.length === 0) return [];
  const found = new Set<(typeof others)[number]>();
  const supplied = new Set<string>();
  const pending: [ProjectPath, string][] = [[file, `${readSource(workspace, file)}\n${candidate[file] ?? ""}`]];
  for (const [user, text] of pending) {
    const [words, imports] = [wordsIn(text), layout.modules?.importedBy({ [user]: text })];
    const imported = others.filter((other) => imports?.(other.file));
    for (const name of imported.flatMap(({ gained }) => gained)) supplied.add(name);
    for (const other of others) {
      const isNamed = other.gained.some((name) => words.has(name) && (imported.includes(other) || !supplied.has(name)));
      if (found.has(other) || !(isNamed || (other.isAdded && imported.includes(other)))) continue;
      found.add(other);
      pending.push([other.file, other.text]);
    }
  }
  return [...found].map(({ file, had }) => ({ file, had }));
}

/** One outline, whose points are numbered through. */
export function withCompanion(own: Outline, { file, had }: Companion, { statements, points }: Outline): Outline {
  const isOld = (scope: string): boolean => scope.split(".").every((name) => had.has(name));
  return {
    statements: [...own.statements, ...statements.map((each) => ({ ...each, file, wasThere: isOld(each.scope) }))],
    points: [
      ...own.points,
      ...points.map((each) =>
        each.statement < 0 ? each : { ...each, statement: each.statement + own.statements.length },
      ),
    ],
  };
}

function definedIn(text: string): Set<string> {
  const names = [...text.matchAll(DEFINED)].map(([, declared, assigned]) => declared ?? assigned ?? "");
  return new Set(names.filter((name) => !KEYWORD.test(name)));
}
