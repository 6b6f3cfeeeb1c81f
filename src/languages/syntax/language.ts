import type { ConditionPrinter } from "./conditions.ts";
import type { IdiomPrinter } from "./idioms.ts";
import type { Passage } from "./passage.ts";
import type { ScopeRules, Scopes } from "./scopes.ts";
import type { Block, Expression, FunctionNode, Jump, Loop, Node, Range, Source, Statement, ValueType } from "./tree.ts";

/** All that the analyses, the rules and the planner need to know of a language. */
export interface Language {
  name: "python" | "javascript";
  /** TypeScript, as opposed to JavaScript. */
  isTyped?: boolean;
  parse(text: string): Source;
  /** Parses whole lines cut from a file, such as one method. */
  parsePiece(text: string): Source;
  scopeRules: ScopeRules;
  /** Code that no rule may touch, since the analyses cannot vouch for it. */
  offLimits?(source: Source, file: Source): Range[];
  /** `file` is the text that the source was cut from. */
  printer(source: Source, scopes: Scopes, file?: Source): Printer;
  /** The style of a project that sets none. */
  defaultStyle: Style;
  /** Formats the statements that `after` has and `before` lacks. */
  restyle(before: Source, after: Source, style: Style & { lineLength: number }): Promise<Replacement[]>;
}

export interface Style {
  /** Absent when the project sets none. */
  lineLength?: number;
  /** For the strings that a rule writes. Those that it moves keep their quotes. */
  quote: '"' | "'";
  /** Formats a whole text. Undefined when the formatter cannot. */
  format(text: string, lineLength: number): Promise<string | undefined>;
  /** Formats versions of one file as the project's own check of its style demands. Absent when it has none. */
  asProject?(texts: string[]): Promise<string[] | undefined>;
  /** The project's checks demand a hint for each parameter and result. */
  needsHints?: boolean;
  /** What the project's type checker finds in a version of the file. */
  typeFaults?(text: string): Promise<TypeFault[]>;
}

export interface TypeFault {
  line: number;
  /** The checker's name for its kind. */
  code: string;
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
export interface Printer extends FunctionPrinter, ConditionPrinter {
  /** A block's statements and all its comments, those on its `else` included. */
  contents(block: Block): Passage;
  /** From the line after `previous` to the end of `last`. */
  following(previous: Statement, last: Statement): Passage;
  /** Puts a passage in the place of the statements from `first` to `last`. */
  replace(first: Node, last: Node, passage: Passage): Replacement;
  /** Puts a passage after the statement that has this `else`, in the place of the `else`. */
  replaceElse(otherwise: Block, passage: Passage): Replacement;
  branch(condition: string, body: Passage, isChained?: boolean): Passage;
  /** Makes the one `if` that an `else` holds the next link of the chain. */
  chain(otherwise: Block): Replacement | undefined;
  /** A simple statement, with whatever ends it. */
  statement(code: string): Passage;
  jump(form: Jump["form"], value?: string): Passage;
  /** The return that does what running off a function's end does. */
  emptyReturn(at: Node): Passage;
  /** For use as a test: only its truth is the opposite. */
  negation(test: Expression): Condition;
  /** On one line, in brackets if it binds more loosely than its new place needs. */
  operand(node: Expression, place: "conditional" | "or" | "and" | "not" | "tight"): string;
  conjunction(tests: Expression[]): string;
}

/** For the rules that only Python has. */
export type PythonPrinter = Printer & IdiomPrinter;

/** A private function that a rewrite adds. */
export interface Helper {
  name: string;
  parameters: { name: string; hint?: string }[];
  /** In a class: what callers reach it through, and what it is given of that. */
  receiver?: { text: string; kind: "instance" | "class" | "static" };
  /** What stands before a method's name, such as `private `. */
  modifiers?: string;
  /** No method, yet it is called with its caller's `this`. */
  borrowsReceiver?: boolean;
  /** It must ask for strict mode itself. */
  isStrict?: boolean;
  hint?: string;
  suspends?: "await" | "yield";
  /** For a result that its name cannot explain. */
  summary?: string;
  body: Passage;
}

/** Spells new functions, their calls and their type hints. */
export interface FunctionPrinter {
  /** Adds the helper at `offset`, the end of a line or the start of one above `beside`, as deep as `beside` is. */
  definitionAt(offset: number, beside: Range, helper: Helper): Replacement;
  callOf(helper: Helper, args: string[]): string;
  /** With no names, just the value as a statement. */
  assignment(names: string[], value: string, keyword?: string): Passage;
  /** These variables as one value, which `assignment` takes apart. */
  together(names: string[]): string;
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
