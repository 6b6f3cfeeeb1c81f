import * as z from "zod";
import { durationAdvice, millisecondsIn } from "../run/duration.ts";
import { UsageError } from "../run/errors.ts";

const text = z.string("give some text").trim().min(1, "give some text");
const saysNone = (value: unknown): boolean => value === null || /^(none|no|nothing|-)$/i.test(String(value).trim());
/** Null stands for an answer of "none". */
const orNone = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((value) => (saysNone(value) ? null : value), schema.nullable());

const yesOrNo = z.preprocess((value) => String(value).trim(), z.stringbool("give yes or no"));
const number = z.preprocess(
  (value) => (typeof value === "string" && value.trim() ? Number(value) : value),
  z.number("give a number"),
);
const duration = z.preprocess((value) => millisecondsIn(String(value).trim()), z.number(durationAdvice));

/** A comma within braces belongs to a glob. */
const list = z.preprocess(
  (value) =>
    saysNone(value)
      ? []
      : typeof value === "string"
        ? value.split(/[,\n](?![^{]*\})/).filter((item) => item.trim())
        : value,
  z.array(text, "give a list"),
);

const part = z
  .strictObject({
    name: text.optional(),
    command: text,
    weight: number.refine((weight) => weight !== 0, "give a weight other than 0").default(1),
    scale: number.refine((scale) => scale > 0, "give a number above 0").default(1),
  })
  .transform(({ name, ...rest }) => ({ name: name ?? rest.command, ...rest }));

/** By a question's id, which is also its key in an agreement file. Each reads a typed line or a YAML value. */
export const terms = {
  editable: list.refine((globs) => globs.length > 0, "name at least one file, folder or glob"),
  may_add: yesOrNo,
  may_remove: yesOrNo,
  keep: list,
  may_change: list,
  test_command: orNone(text),
  benchmark: z.preprocess(
    (value) =>
      (Array.isArray(value) ? value : [value]).map((each) => (typeof each === "string" ? { command: each } : each)),
    z.array(part).min(1, "name at least one benchmark"),
  ),
  maximize: yesOrNo,
  target: orNone(number),
  budget: orNone(duration),
  same_behaviour: yesOrNo,
};

export type TermName = keyof typeof terms;

/** `editable` leads from the current folder, and `budget` is in milliseconds. */
export type Terms = { [Name in TermName]: z.output<(typeof terms)[Name]> };

/** Answers by id, as the user wrote them. */
export type Answers = Record<string, unknown>;

export type Given = Partial<Terms>;

export function isTerm(id: string): id is TermName {
  return Object.hasOwn(terms, id);
}

export function readTerm<Name extends TermName>(name: Name, answer: unknown): Terms[Name] {
  const parsed = terms[name].safeParse(answer);
  if (parsed.success) return parsed.data as Terms[Name];
  const faults = parsed.error.issues.map(
    ({ path, message }) => `${[name, ...path].join(".")}: ${message.replace(/\.$/, "")}.`,
  );
  throw new UsageError(faults.join(" "));
}

export function readTerms(answers: Answers): Given {
  return Object.fromEntries(
    Object.keys(answers)
      .filter(isTerm)
      .map((name) => [name, readTerm(name, answers[name])]),
  );
}
