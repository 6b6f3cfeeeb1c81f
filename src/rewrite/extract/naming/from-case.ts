import type { Block, Compare, Expression } from "../../../languages/syntax/tree.ts";
import { isChained, textOf, ungrouped } from "../../../languages/syntax/walk.ts";
import type { Site } from "../../rule.ts";
import type { Cut } from "../cut.ts";
import type { Region } from "../regions.ts";
import { onlyRaises } from "./effects.ts";
import { type Idea, subjectOf, telling, verbOf, wordsOf, wordsOfLiteral } from "./words.ts";

/** Subjects that are worth adding to the case, as in `handle_quoted_state`. */
const CLASSIFIERS =
  /^(state|mode|type|kind|status|format|command|action|event|option|tag|token|directive|method|role|level)$/;

/** Names from the case that a branch handles. */
export function fromCase(cut: Cut, { block }: Pick<Region, "block">, site: Site): Idea[] {
  const left = block.statements.filter((statement) => !cut.statements.includes(statement));
  // What stays behind must be no more than a preamble or an exit.
  if (left.length > 2 || left.some(({ kind }) => kind !== "assign" && kind !== "jump")) return [];
  const cases = casesOf(block, site);
  const verb = onlyRaises(cut, site) ? "check" : cut.exit.form === "signal" ? "handle" : (verbOf(cut) ?? "handle");
  const outer = block.parent?.parent && outerCase(block, site);
  return cases.flatMap(({ words, confidence }) => {
    const sure = confidence * (left.length > 0 ? 0.85 : 1) * (cut.outputs.length > 0 ? 0.85 : 1);
    return [
      { words: [verb, ...words], confidence: sure },
      ...(outer ? [{ words: [verb, ...words, "in", ...outer], confidence: sure - 0.05 }] : []),
      { words: ["handle", ...words], confidence: sure - 0.1 },
      ...(outer ? [] : [{ words: ["handle", ...words, "case"], confidence: sure - 0.2 }]),
    ];
  });
}

function outerCase(block: Block, site: Site): string[] | undefined {
  let owner = block.parent;
  while (owner?.kind === "if" && isChained(owner)) owner = owner.parent;
  return owner?.parent?.kind === "block" ? casesOf(owner.parent, site)[0]?.words : undefined;
}

function casesOf(block: Block, site: Site): Idea[] {
  const { parent } = block;
  if (parent?.kind === "handler") {
    const [error] = textOf(site.source, parent.head[0] ?? parent).match(/[A-Z]\w+/) ?? [];
    return error ? [{ words: /^(Base)?Exception$/.test(error) ? ["failure"] : wordsOf(error), confidence: 0.85 }] : [];
  }
  if (parent?.kind === "case")
    return parent.head[0]
      ? valueCase(
          parent.head[0],
          parent.parent?.kind === "match" && parent.parent.fallsThrough ? parent.parent.head[0] : undefined,
          site,
        )
      : [];
  if (parent?.kind !== "if") return [];
  // The last branch of a chain is whatever the others are not.
  return parent.body === block
    ? conditionCase(parent.test, true, site)
    : isChained(parent)
      ? []
      : conditionCase(parent.test, false, site);
}

function conditionCase(test: Expression, holds: boolean, site: Site): Idea[] {
  const node = ungrouped(test);
  if (node.kind === "not") return conditionCase(node.operand, !holds, site);
  if (node.kind === "logical") {
    // One side of `a and b` is true of the whole branch, if not the whole truth.
    if ((node.operator === "and") !== holds) return holds ? eitherCase(node.operands, site) : [];
    return node.operands
      .flatMap((operand) => conditionCase(operand, holds, site))
      .map((idea) => ({ ...idea, confidence: idea.confidence * 0.75 }));
  }
  if (node.kind === "compare") return comparisonCase(node, holds, site);
  if (node.kind === "call") return callCase(node, holds, site);
  if (node.kind === "member" && node.name === "length") {
    const items = telling(subjectOf(node.object));
    return items ? [{ words: holds ? items : ["empty", ...items], confidence: 0.66 }] : [];
  }
  const words = telling(subjectOf(node));
  if (!words) return [];
  const isFlag = /^(is|has|use|allow|should)$/.test(words[0] ?? "") && words.length > 1;
  if (isFlag) return holds ? [{ words: words.slice(1), confidence: 0.75 }] : [];
  return [{ words: holds ? words : ["missing", ...words], confidence: holds ? 0.62 : 0.66 }];
}

/** Two cases of one word each can be named together, as in `list_or_tuple`. */
function eitherCase(tests: Expression[], site: Site): Idea[] {
  const [one, other] = tests.map((test) =>
    conditionCase(test, true, site).find(({ words, confidence }) => words.length === 1 && confidence > 0.65),
  );
  if (tests.length > 2 || !one || !other || one.words[0] === other.words[0]) return [];
  return [{ words: [...one.words, "or", ...other.words], confidence: Math.min(one.confidence, other.confidence) }];
}

function comparisonCase(
  { operators: [operator, more], operands: [left, right] }: Compare,
  holds: boolean,
  site: Site,
): Idea[] {
  if (more || !left || !right) return [];
  if (operator === "instanceof") return holds ? [{ words: wordsOf(subjectOf(right) ?? ""), confidence: 0.88 }] : [];
  // As in `"string" === typeof value`.
  if (left.kind === "literal" && right.kind !== "literal" && /^[=!]==?$/.test(operator ?? ""))
    return comparisonCase({ operators: [operator], operands: [right, left] } as Compare, holds, site);
  const isAffirmed = /^(==|===|is|in)$/.test(operator ?? "") === holds;
  if (!/^(==|!=|===|!==|is|is not|in|not in)$/.test(operator ?? "")) return [];
  if (right.kind === "literal" && right.type === "none") {
    const words = telling(subjectOf(left));
    return words ? [{ words: isAffirmed ? ["missing", ...words] : words, confidence: isAffirmed ? 0.72 : 0.62 }] : [];
  }
  const common = subjectOf(left) === subjectOf(right) ? telling(subjectOf(left)) : undefined;
  if (common && !operator?.endsWith("in"))
    return [{ words: [isAffirmed ? "same" : "different", ...common], confidence: 0.85 }];
  if (!operator?.endsWith("in")) return isAffirmed ? valueCase(right, left, site) : [];
  if (left.kind === "literal") return isAffirmed ? valueCase(left, undefined, site) : [];
  if (right.kind === "collection")
    return isAffirmed && right.children[0]
      ? valueCase(right.children[0] as Expression, left, site).map((idea) => ({
          ...idea,
          confidence: idea.confidence * 0.8,
        }))
      : [];
  const [member, group] = [telling(subjectOf(left)), telling(subjectOf(right))];
  if (!isAffirmed) return member ? [{ words: ["unknown", ...member], confidence: 0.5 }] : [];
  // Being in a register of such things is not a kind of thing.
  const isRegister =
    (member && /^(seen|known|cache|registry|visited)/.test(group?.[0] ?? "")) ||
    member?.[0]?.slice(0, 4) === group?.[0]?.slice(0, 4);
  if (isRegister) return member ? [{ words: ["known", ...member], confidence: 0.66 }] : [];
  return group
    ? [{ words: [...group, ...(member?.filter((word) => CLASSIFIERS.test(word)) ?? [])], confidence: 0.78 }]
    : [];
}

function valueCase(value: Expression, subject: Expression | undefined, { source }: Site): Idea[] {
  const spelt = textOf(source, value);
  const isConstant = /^[\w.]*\b_?[A-Z]\w*$/.test(spelt) && !/^(True|False|None)$/.test(spelt);
  const words = isConstant ? wordsOf(spelt.split(".").at(-1) ?? "") : wordsOfLiteral(spelt);
  const classifier = wordsOf(subjectOf(subject) ?? "").filter((word) => CLASSIFIERS.test(word));
  return words?.length ? [{ words: [...words, ...classifier.slice(0, 1)], confidence: 0.85 }] : [];
}

function callCase({ callee, args }: Extract<Expression, { kind: "call" }>, holds: boolean, site: Site): Idea[] {
  const name = callee.kind === "name" || callee.kind === "member" ? callee.name : "";
  const [first, second] = args;
  if (!holds) return [];
  if (/^is(instance|subclass)$/.test(name) && second) {
    const type = second.kind === "collection" ? (second.children[0] as Expression | undefined) : second;
    const words = wordsOf(subjectOf(type) ?? "");
    return words.length > 0 ? [{ words, confidence: 0.88 }] : [];
  }
  if (/^(starts|ends)with$/i.test(name) && first) {
    const words = wordsOfLiteral(textOf(site.source, first));
    return words ? [{ words: [...words, /^s/.test(name) ? "prefix" : "suffix"], confidence: 0.72 }] : [];
  }
  const words = wordsOf(name.replace(/^is(?=[a-z])/, "is_"));
  return /^(is|has)$/.test(words[0] ?? "") && (words[1]?.length ?? 0) > 1
    ? [{ words: words.slice(1), confidence: 0.8 }]
    : [];
}
