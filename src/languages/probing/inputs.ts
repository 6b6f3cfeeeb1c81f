/** Inputs as the search holds them. A language says what can be called with what, and turns these into source. */

export type ValueKind =
  | "none"
  | "bool"
  | "int"
  | "float"
  | "text"
  /** One byte to a character. */
  | "bytes"
  | "decimal"
  /** These three hold seconds. */
  | "date"
  | "datetime"
  | "duration"
  /** Source that is used as it stands. */
  | "code"
  /** A member of an enumeration, as `type.name`. */
  | "member"
  | "list"
  | "tuple"
  | "set"
  /** An iterator that can be read once. */
  | "stream"
  /** Its items are pairs. */
  | "map"
  | "pair"
  /** The result of `action`, whose arguments are the items. */
  | "made"
  /** Its items are its replies. */
  | "callback"
  /** A reply that raises the class in `atom`. */
  | "failure"
  /** A collaborator, whose members are the items. */
  | "stub"
  /** Its item is the content. Without one, it is a place where nothing is yet. */
  | "file"
  | "link";

/** The kinds that a call can change in place, and that two calls can therefore share. */
export const CHANGEABLE: ReadonlySet<string> = new Set(["list", "set", "map", "stream", "made", "stub", "callback"]);

export interface Value {
  kind: ValueKind;
  atom?: string | number | boolean;
  items?: Value[];
  /** The parameter or member that it fills. */
  name?: string;
  /** Taking it out of its parent would contradict the way the code uses it. */
  required?: boolean;
  action?: Action;
  link?: Link;
  /** What it was made for, so that it can be changed within those bounds. */
  shape?: Shape;
  form?: Form;
}

/** An earlier step's result, a part of it, or the argument that it was given for `parameter`. */
export interface Link {
  step: number;
  path: string;
  parameter?: string;
}

/** What the docs promise of an argument. An input that breaks a promise is no evidence. */
export type Assurance = "positive" | "non-negative" | "finite" | "non-empty" | "sorted" | "distinct";

/** All that a caller could pass in one place. */
export interface Shape {
  name: string;
  forms: Form[];
  /** Literals that the code compares it with or stores in it. */
  constants: Value[];
  /** What the code splits it on or looks for in it. */
  fragments: string[];
  /** Shapes with the same kin are compared with each other, so equal values are worth trying. */
  kin: object;
  assurances?: Assurance[];
  /** Nothing in the code says what it is. */
  unknown?: boolean;
  /** An annotation says what it is, so nothing else may be tried. */
  declared?: boolean;
  /** The code asks what type it is. */
  isTypeTested?: boolean;
}

export type Oddity = "unhashable" | "one-shot";

export interface Form {
  kind: ValueKind;
  weight: number;
  /** Only a guess. If the candidate refuses it as the wrong type, that is no evidence. */
  doubtful?: boolean;
  /** Though a guess, nothing in the original speaks against it. So the candidate may not ask more of it. */
  admitted?: boolean;
  /** Nothing in the original speaks for it either. Where the callers are known, it counts only if they pass the like. */
  unusual?: Oddity;
  /** A variety of the kind that only the language tells apart, such as "frozenset". */
  flavour?: string;
  /** For text: what it must look like to get past the first check. */
  look?: "numeral" | "pattern" | "character" | "path" | "json" | "date";
  /** The only values that it can take. */
  choices?: Value[];
  /** Items, the values of a map, replies, or a file's content. */
  item?: Shape;
  key?: Shape;
  positions?: Shape[];
  fields?: Field[];
  /** For "made": any of these will do. */
  types?: string[];
  failures?: string[];
  /** For a callback: it notices when it is called without the object that holds it. */
  isMethod?: boolean;
}

export interface Field {
  name: string;
  shape: Shape;
  required: boolean;
}

export interface Parameter {
  name: string;
  shape: Shape;
  optional: boolean;
  passed: "positional" | "either" | "keyword" | "rest" | "keywords";
}

/** Something that a caller can do. */
export interface Action {
  /** Unique, and the same from run to run. */
  id: string;
  /** For the names of tests. */
  label: string;
  /** Source, with `{module}`, `{on}`, `{args}` and `{0}`, `{1}`... to fill in. */
  template: string;
  parameters: Parameter[];
  /** What to call its result. Without this it is a statement. */
  result?: string;
  /** The type of what it is done to. */
  on?: string;
  /** The functions that it starts in. */
  scopes?: string[];
  role?: /** Changes nothing, so it is a cheap look at an object. */
    | "look"
    /** Sets the scene, and is not itself under test. */
    | "setting"
    /** Possible, but not what callers usually do. */
    | "adjust"
    /** Spoils what it is done to for further use as an argument. */
    | "tamper"
    | "open"
    | "close";
}

export interface Step {
  /** Unique within its scenario. */
  id: number;
  action: Action;
  on?: Link;
  args: Value[];
}

/** A few things that one caller does in a row, starting from a module that was just imported. */
export type Scenario = Step[];

/** A step as plain data: kept from an earlier search, or recorded from a real caller. */
export interface SavedStep {
  id: number;
  /** The ids of the action and of the type that it is done to. */
  action: string;
  type?: string;
  on?: Link;
  args: SavedValue[];
}

export type SavedValue = Omit<Value, "action" | "items" | "shape"> & { action?: string; items?: SavedValue[] };

/** A regular expression, reduced to what making a match needs. A class is in JavaScript's syntax. */
export type Pattern =
  | ["text", string]
  | ["class", string]
  | ["all" | "any", Pattern[]]
  | ["group", number, Pattern]
  | ["again", number]
  | ["repeat", number, number, Pattern];

/** A literal of the source, with the function that it stands in. */
export interface Literal {
  value: string | number;
  scope: string;
}

export interface Catalog {
  /** All that can be done to the module and, by `on`, to what it hands out. */
  actions: Action[];
  /** By type: the actions that are known to make one. */
  makers: Map<string, Action[]>;
  /** Played before any search: the import, the public interface, running as a script. */
  checks: Scenario[];
  literals: Literal[];
  /** Text from the docs that may be an input. */
  samples: string[];
  /** The source speaks of NaN, infinity or a signed zero, so callers may pass them. */
  oddNumbers: Value[];
  /** Odd ones that the change itself is about, which even a number that looks whole may be. */
  anyNumbers?: Value[];
  /** The parameters and fields that changed conditions read, and the values, such as NaN, to try in such a place. */
  special?: { names: Set<string>; valuesOf(shape: Shape, present: Value | undefined): Value[] };
  /** Source for a value of each kind, made from the count of a sweep: that number, so many hundredths, or so many days since 1970. */
  counters: Partial<Record<ValueKind, string>>;
  /** Actions on a type that only showed itself at run time, such as a closure. */
  actionsOn(type: string): Action[];
  /** The actions that answer something that the code asked of its surroundings, such as "clock" or "env:HOME". */
  settingsFor(asked: string): Action[];
  /** For a regular expression that was only made as the code ran. */
  patternOf?(source: string): Pattern;
  /** Forms to try where all that the source suggested was refused. */
  guesses(): Form[];
  /** A shape about which nothing is known. */
  anything(name: string): Shape;
}
