import type { Parameter, Value } from "../inputs.ts";

export interface Survey {
  names: Member[];
  /** By `module:qualified name`. */
  classes: Record<string, SurveyedClass>;
  exported: string[];
}

export interface Signature {
  /** Where its code starts, if that is in this module. */
  line?: number | null;
  parameters?: SurveyedParameter[] | null;
}

export interface Member extends Signature {
  name: string;
  kind: "function" | "class" | "value" | "method" | "static" | "property";
  type?: string | null;
  value?: Value | null;
  setter?: Signature;
}

export interface SurveyedClass {
  name: string;
  module: string;
  own: boolean;
  /** Itself first. */
  bases: string[];
  abstract: string[];
  choices?: string[];
  make: Signature;
  members: Member[];
}

export interface SurveyedParameter extends Pick<Parameter, "name" | "passed" | "optional"> {
  default: Value | null;
  hint: Hint | null;
}

/** An annotation. */
export interface Hint {
  name: string;
  type?: string;
  args?: Hint[];
  /** Of a `Literal`, as source. */
  values?: string[];
  fields?: Record<string, Hint>;
  optional?: boolean;
}
