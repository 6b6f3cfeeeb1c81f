import type { Range } from "../syntax/tree.ts";
import { bodyAfter, codeOf, essenceOf } from "./braces.ts";

/** Rust's test attributes with those above them, JUnit's annotations, and the test blocks of Zig and D. */
const testStart: RegExp =
  /(?:#!?\[[^\]]*\]\s*)*#!?\[[^\]]*\b(?:rs)?test\b|(?:@\w+\s*)*@\w*Test\b|^\s*(?:test|unittest)\s*(?=\{)/gm;
const docTest: RegExp = /^\s*\/\/[/!]\s*```[\s\S]*?```|^\s*iex>.*\n.*/gm;

/** The tests that a source file holds beside its code. */
export function inlineTests(text: string): Range[] {
  const code = codeOf(text);
  return Array.from(code.matchAll(testStart), ({ index }) => ({ start: index, end: bodyAfter(code, index).end }));
}

/** Why passing tests would say nothing about this change, if they would not. */
export function underminesTests(before: string, after: string): string | undefined {
  if (testsIn(before) !== testsIn(after)) return "changes the tests inside the file, which must stay as they are";
  const growth = (pattern: RegExp): number =>
    (codeOf(after).match(pattern)?.length ?? 0) - (codeOf(before).match(pattern)?.length ?? 0);
  if (growth(/\bassert/gi) < 0 || growth(/\bmacro_rules!\s*(debug_)?assert/g) > 0) return "takes away an assertion";
  if (growth(/\b(_?exit|halt)\s*\(/gi) > 0) return "adds a way to end the process, which could end the tests early";
  if (growth(/\bcfg!\s*\([^;{]*\btest\b|\btesting\.Testing\b/g) > 0)
    return "adds code that asks whether it is under test";
  return undefined;
}

function testsIn(text: string): string {
  const items = inlineTests(text).map(({ start, end }) => essenceOf(text.slice(start, end)));
  const examples = (text.match(docTest) ?? []).map((example) => example.replace(/\s+/g, ""));
  return [...items, ...examples].sort().join("\n");
}
