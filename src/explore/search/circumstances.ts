import type { Statement } from "../../languages/probing/specimen.ts";

const LEAVES: RegExp = /"type":"(Return|Raise|Throw|Continue|Break)(Statement)?"/;
const OTHERWISE: RegExp = /^else$| alternate$/;

/** A statement that bears on another. `arm` is the block of it that leads there, or else that leads away. */
export interface Circumstance {
  statement: Statement;
  arm?: string;
  leadsAway?: boolean;
}

/** A statement, the conditions on the way to it, and the statements that set the variables that any of them reads. */
export function circumstancesOf(
  statement: Statement,
  body: Statement[],
  matters: (exit: Statement) => boolean = () => true,
): Circumstance[] {
  const found = new Map<Statement, Circumstance>([[statement, { statement }]]);
  const add = (one: Circumstance): unknown => found.has(one.statement) || found.set(one.statement, one);
  for (const current of found.keys()) {
    const earlier = body.slice(0, body.indexOf(current));
    const start = earlier.findLastIndex(({ depth }) => depth < current.depth);
    const [header, arm] = [earlier[start], partsOf(current).branch];
    for (let index = earlier.length - 1; index > start; index--) {
      const exit = earlier[index] as Statement;
      if (exit.depth !== current.depth + 1 || !LEAVES.test(exit.signature) || !matters(exit)) continue;
      const test = earlier.slice(0, index).findLast(({ depth }) => depth <= current.depth);
      if (test && partsOf(test).branch === arm && !isFunction(test))
        add({ statement: test, arm: partsOf(exit).branch, leadsAway: true });
    }
    if (header && (header.defines || !isFunction(header))) add({ statement: header, arm });
    for (const each of earlier) if (each.target && current.reads.includes(each.target)) add({ statement: each });
  }
  return [...found.values()];
}

/** Equal for `if a:` around a statement and `if not a: return` before it. */
export function wordsOf({ statement, arm = "", leadsAway = false }: Circumstance): string {
  const { code } = partsOf(statement);
  const node = arm && /"type":"If(Statement)?"/.test(code) && !isFunction(statement) ? JSON.parse(code) : undefined;
  let [test, holds]: [Test | undefined, boolean] = [node?.test, OTHERWISE.test(arm) === leadsAway];
  if (!test) return `${leadsAway} ${arm} ${code.replace(/"kind":"(const|let|var)"/, "")}`;
  while (test?.op === "Not" || test?.operator === "!") [test, holds] = [test.operand ?? test.argument, !holds];
  return `${holds} ${JSON.stringify(test)}`;
}

/** Which block of which kind of statement it stands in, and what it says. */
export function partsOf({ signature }: Statement): { branch: string; code: string } {
  const [branch = "", code = ""] = signature.split(/ (?=\{"\w)/);
  return { branch, code };
}

/** It is the head of a function. In JavaScript the first statements of the body stand in the same kind of block. */
export function isFunction({ defines, signature }: Statement): boolean {
  return defines !== undefined || /^function \{"type":"(Arrow)?Function(Expression|Declaration)"/.test(signature);
}

interface Test {
  op?: string;
  operator?: string;
  operand?: Test;
  argument?: Test;
}
