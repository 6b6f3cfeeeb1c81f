import type { ConditionPrinter } from "./conditions.ts";
import type { IdiomPrinter } from "./idioms.ts";
import type { Passage } from "./passage.ts";
import type { ScopeRules, Scopes } from "./scopes.ts";
import type { Block, Expression, FunctionNode, Jump, Loop, Node, Range, Source, Statement, ValueType } from "./tree.ts";

/** All that the analyses, the rules and the planner need to know of a language. */
export interface Language {
  parse(text: string): Source;
  /** Parses whole lines cut from a file, such as one method. */
  parsePiece(text: string): Source;
  scopeRules: ScopeRules;
  printer(source: Source, scopes: Scopes): Printer;
  /** The style of a project that sets none. */
  defaultStyle: Style;
  /** Formats the statements that `after` has and `before` lacks. Calls the formatter once at most. */
  restyle(before: Source, after: Source, style: Style & { lineLength: number }): Promise<Replacement[]>;
}

export interface Style {
  /** Absent when the project sets none. */
  lineLength?: number;
  /** For the strings that a rule writes. Those that it moves keep their quotes. */
  quote: '"' | "'";
  /** Formats a whole text. Undefined when the formatter cannot. */
  format(text: string, lineLength: number): Promise<string | undefined>;
}

export interface Replacement extends Range {
  text: string;
}

export interface Condition {
  text: string;
  /** It had to be wrapped, as in `not (a < b)`, and reads worse than what it came from. */
  isAwkward: boolean;
}

/** A loop, seen as the clauses of a comprehension. */
export type Stage = { loop: Loop } | { keep: Expression } | { skip: Expression };

/** Spells new code, and moves old code with its comments. */
export interface Printer extends FunctionPrinter, IdiomPrinter, ConditionPrinter {
  /** A block's statements and all its comments, those on its `else` included. */
  contents(block: Block): Passage;
  /** From the line after `previous` to the end of `last`. */
  following(previous: Statement, last: Statement): Passage;
  /** Puts a passage in the place of the statements from `first` to `last`. */
  replace(first: Node, last: Node, passage: Passage): Replacement;
  /** Puts a passage after the statement that has this `else`, in the place of the `else`. */
  replaceElse(otherwise: Block, passage: Passage): Replacement;
  branch(condition: string, body: Passage, isChained?: boolean): Passage;
  /** The contents of an `else` that holds one `if`, as the next link of the chain. */
  chained(otherwise: Block): Passage;
  jump(form: Jump["form"], value?: string): Passage;
  /** The return that does what running off a function's end does. */
  emptyReturn(at: Node): Passage;
  /** For use as a test: only its truth is the opposite. */
  negation(test: Expression): Condition;
  /** On one line, in brackets if it binds more loosely than its new place needs. */
  operand(node: Expression, place: "conditional" | "or" | "and" | "not" | "tight"): string;
  conjunction(tests: Expression[]): string;
  comprehension(type: "list" | "set" | "dict", element: Expression[], stages: Stage[]): string;
  /** Whether any element passes `test`; or, if `negated`, whether none does. */
  quantifier(test: Expression, stages: Stage[], negated: boolean): string | undefined;
}

/** A private function that a rewrite adds. */
export interface Helper {
  name: string;
  parameters: { name: string; hint?: string }[];
  /** In a class: what callers reach it through, and what it is given of that. */
  receiver?: { text: string; kind: "instance" | "class" | "static" };
  hint?: string;
  suspends?: "await" | "yield";
  /** For a result that its name cannot explain. */
  summary?: string;
  body: Passage;
}

/** Spells new functions, their calls and their type hints. */
export interface FunctionPrinter {
  /** Adds the helper at `offset`, the end of a line, as deep as `beside` is. */
  definitionAt(offset: number, beside: Range, helper: Helper): Replacement;
  callOf(helper: Helper, args: string[]): string;
  /** With no names, just the value as a statement. */
  assignment(names: string[], value: string): Passage;
  /** Keeps the value under a name, and returns it unless it is nothing. */
  returnIfAny(name: string, value: string): Passage;
  truth(value: boolean): string;
  nothing(): string;
  /** In the style of the function that it will stand beside. */
  privateName(words: string[], beside: FunctionNode): string;
  hintFor(type: ValueType | undefined): string | undefined;
  /** A variable's declared type, as a hint for the parameter that it is passed to. */
  hintFrom(
    hint: string,
    facts: { wasEvaluated: boolean; mayBeNarrowed: boolean; isTestedInside: boolean },
  ): string | undefined;
  resultHintOf(node: FunctionNode): string | undefined;
}
