/** A parsed text, in a shape that every language lowers to. */
export interface Source {
  text: string;
  root: Block;
  /** In order. They are not nodes. */
  comments: Range[];
  /** Strings that span lines, whose insides must never be re-indented. */
  verbatim: Range[];
  /** Where the parser gave up. The tree around these places is a guess. */
  errors: Range[];
  /** Its blocks end at a brace, and not where the indentation does. */
  hasBraces?: boolean;
}

/** [start, end) in UTF-16 offsets. */
export interface Range {
  start: number;
  end: number;
}

interface Shape<Kind extends string> extends Range {
  kind: Kind;
  parent?: Node;
  /** Every child, in the order in which they run. */
  children: Node[];
}

export type Node = Statement | Expression | Block | Handler | Case | Clause;
export type NodeOf<Kind extends Node["kind"]> = Extract<Node, { kind: Kind }>;

export type Statement =
  | If
  | Loop
  | Try
  | With
  | Match
  | FunctionNode
  | ClassNode
  | Jump
  | Assign
  | Evaluate
  | Import
  | Declare
  | Variables
  | Shape<"pass">
  | Shape<"statement">;

export type Expression =
  | Name
  | Literal
  | Collection
  | Call
  | Keyword
  | Member
  | Index
  | Not
  | Logical
  | Compare
  | Conditional
  | Group
  | Comprehension
  | Lambda
  | Suspend
  | Shape<"bind">
  | Shape<"spread">
  | Shape<"slice">
  | Operation;

/** Spans its statements, and no comment around them. */
export interface Block extends Shape<"block"> {
  statements: Statement[];
  /** What introduces it, such as `else:`. */
  header: Range;
  /** Past its closing brace, or its one statement if it is bare. */
  close?: number;
  /** Written without braces, so it can hold only one statement. */
  isBare?: boolean;
  /** A case without braces. It shares its scope with the other cases. */
  isOpen?: boolean;
}

export interface If extends Shape<"if"> {
  test: Expression;
  body: Block;
  /** An `If` here is an `elif`. */
  otherwise?: Block | If;
}

export interface Loop extends Shape<"loop"> {
  /** Absent from a `while`. */
  target?: Expression;
  /** What is iterated, or tested. */
  head: Expression;
  body: Block;
  otherwise?: Block;
  isAsync: boolean;
  /** `for (init; head; step)`, `do ... while`, or `for ... in` over an object's keys. */
  form?: "counted" | "do" | "keys";
  init?: Statement;
  step?: Statement;
  label?: string;
}

export interface Try extends Shape<"try"> {
  body: Block;
  handlers: Handler[];
  otherwise?: Block;
  cleanup?: Block;
}

export interface Handler extends Shape<"handler"> {
  /** What it catches, with the name that it binds until its end. */
  head: Expression[];
  body: Block;
  /** `except*`, which no jump may leave. */
  isGroup: boolean;
}

/** Also a block that stands alone, or under a label. */
export interface With extends Shape<"with"> {
  label?: string;
  head: Expression[];
  body: Block;
}

export interface Match extends Shape<"match"> {
  head: Expression[];
  cases: Case[];
  /** A `switch`: each case runs on into the next, and `break` ends it. */
  fallsThrough?: boolean;
}

export interface Case extends Shape<"case"> {
  /** The pattern, then the guard. */
  head: Expression[];
  body: Block;
  matchesAll: boolean;
}

interface Definition<Kind extends string> extends Shape<Kind> {
  name: Name;
  /** Decorators, defaults, annotations and bases, which run in the enclosing scope. */
  head: Expression[];
  typeParameters: Name[];
  body: Block;
}

/** Starts at its first decorator; `body.header` starts at the keyword. */
export interface FunctionNode extends Definition<"function"> {
  parameters: Parameter[];
  isAsync: boolean;
  /** Set where a nested function is measured and improved apart from the one that holds it. */
  form?: "declaration" | "expression" | "arrow" | "method";
}

export type ClassNode = Definition<"class">;

export interface Parameter {
  name: Name;
  annotation?: Expression;
  fallback?: Expression;
  isRest: boolean;
}

export interface Jump extends Shape<"jump"> {
  form: "return" | "raise" | "break" | "continue";
  value?: Expression;
  label?: string;
}

/** `const a = 1, b = 2`. */
export interface Variables extends Shape<"variables"> {
  keyword: "var" | "let" | "const" | "using";
  declarators: Assign[];
}

export interface Assign extends Shape<"assign"> {
  targets: Expression[];
  /** `=`, `+=` and so on. */
  operator: string;
  annotation?: Expression;
  value?: Expression;
}

export interface Evaluate extends Shape<"evaluate"> {
  value: Expression;
}

export interface Import extends Shape<"import"> {
  /** `names` is empty when the module itself is imported, and `["*"]` for all of its names. */
  modules: { module: string; level: number; names: string[] }[];
}

export interface Declare extends Shape<"declare"> {
  reach: "global" | "nonlocal";
  names: Name[];
}

export interface Name extends Shape<"name"> {
  name: string;
  /** `update` reads, then writes. `declare` makes a name local and gives it no value. */
  use: "read" | "write" | "update" | "delete" | "declare" | "redirect";
  /** Set where the name is declared, in a language that asks for that. */
  declares?: Variables["keyword"] | "function" | "parameter";
}

/** The last three say less: a float or a big integer; a string or one of those; and anything but a primitive. */
export type ValueType =
  | "bool"
  | "int"
  | "float"
  | "str"
  | "bytes"
  | "none"
  | "list"
  | "tuple"
  | "set"
  | "dict"
  | "number"
  | "primitive"
  | "object";

/** An expression that has no kind of its own. */
export interface Operation extends Shape<"expression"> {
  operator?: string;
  type?: ValueType;
}

interface Link<Kind extends string> extends Shape<Kind> {
  /** Written with `?.`. */
  isOptional?: boolean;
}

/** Its children are what a string interpolates. */
export interface Literal extends Shape<"literal"> {
  type?: ValueType;
  text: string;
}

export interface Collection extends Shape<"collection"> {
  type: "list" | "tuple" | "set" | "dict";
}

export interface Call extends Link<"call"> {
  isNew?: boolean;
  callee: Expression;
  args: Expression[];
}

export interface Keyword extends Shape<"keyword"> {
  name: string;
}

export interface Member extends Link<"member"> {
  object: Expression;
  name: string;
}

export interface Index extends Link<"index"> {
  object: Expression;
  keys: Expression[];
}

export interface Not extends Shape<"not"> {
  operand: Expression;
}

/** A whole run of one operator: `a and b and c` has three operands. */
export interface Logical extends Shape<"logical"> {
  operator: "and" | "or";
  operands: Expression[];
}

export interface Compare extends Shape<"compare"> {
  operators: string[];
  operands: Expression[];
}

export type Conditional = Shape<"conditional">;

/** Parentheses. */
export interface Group extends Shape<"group"> {
  inner: Expression;
}

export interface Comprehension extends Shape<"comprehension"> {
  type: "list" | "set" | "dict" | "generator";
  clauses: Clause[];
}

/** `for target in head`, or with no target `if head`. */
export interface Clause extends Shape<"clause"> {
  target?: Expression;
  head: Expression;
}

export interface Lambda extends Shape<"lambda"> {
  head: Expression[];
  parameters: Parameter[];
  body: Expression;
}

export interface Suspend extends Shape<"suspend"> {
  form: "yield" | "await";
}
