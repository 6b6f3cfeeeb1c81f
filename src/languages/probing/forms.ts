import type { Form, Parameter, Shape, Value } from "./inputs.ts";

/** A shape of which nothing is known but its forms. */
export function plainShape(name: string, forms: Form[], kin: object): Shape {
  return { name, forms, constants: [], fragments: [], kin };
}

export function positional(shape: Shape): Parameter {
  return { name: shape.name, passed: "positional", optional: false, shape };
}

/** A parameter that takes only this form. */
export function only(name: string, form: Form): Parameter {
  return positional(plainShape(name, [form], form));
}

/** The form that takes only these pieces of source. */
export function oneOf(sources: string[]): Form {
  return { kind: "code", weight: 1, choices: sources.map(asCode) };
}

export function asCode(atom: string): Value {
  return { kind: "code", atom };
}
