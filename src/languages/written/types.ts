import type { Range } from "../syntax/tree.ts";

/** An expression of a test that a model wrote. What no other kind covers is "other", and is never run. */
export interface Term extends Range {
  kind: "name" | "literal" | "member" | "call" | "wait" | "collection" | "operation" | "other";
  /** A member's object, a call's callee and then its arguments, or the operands. */
  parts: Term[];
  /** Of a name or a member. */
  name?: string;
  /** Goes before it once it is renamed: the key of `{ items }`. */
  prefix?: string;
}

/** A statement: a value, and where it is put. Of an assertion only the value that it is about is left. */
export interface Line {
  target?: Term;
  value: Term;
}

export interface WrittenTest extends Range {
  name: string;
  lines: Line[];
}

export interface WrittenFile {
  text: string;
  /** By local name: the module that it comes from, and the member of that if it is one. */
  imports: Map<string, { from: string; member?: string }>;
  /** Each starts with the file's own assignments. */
  tests: WrittenTest[];
}

/** What the checks on a test need to know of its syntax tree. Comments are not in it. */
export interface Mentions {
  isBroken: boolean;
  names: string[];
  members: string[];
  modules: string[];
  strings: string[];
  /** It has an assertion about something other than literals. */
  asserts: boolean;
}

export interface TestDialect {
  read(text: string): WrittenFile;
  mentions(text: string): Mentions;
  /** Source that awaits a value. */
  waiting(source: string): string;
  variableName(wish: string): string;
  /** The global names that a test may use. */
  globals: RegExp;
  /** Callees from outside the module that hand on all that its code gives them. */
  faithful: RegExp;
  /** What leads to the text, the bytecode or the call stack of the code under test. */
  prying: Record<"names" | "members" | "modules", RegExp>;
}
