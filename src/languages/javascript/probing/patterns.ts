import { type AST, parseRegExpLiteral } from "@eslint-community/regexpp";
import type { Pattern } from "../../probing/inputs.ts";

/** A regular expression as a tree from which matching text can be made. */
export function patternOf({ pattern, flags }: { pattern: string; flags: string }): Pattern {
  const literal = parseRegExpLiteral(`/${pattern}/${flags}`);
  const groups: AST.Node[] = [];
  const escaped = ({ value }: AST.Character): string => `\\u{${value.toString(16)}}`;
  const inClass = (node: AST.Node): string =>
    node.type === "Character"
      ? escaped(node)
      : node.type === "CharacterClassRange"
        ? `${escaped(node.min)}-${escaped(node.max)}`
        : node.type === "CharacterSet"
          ? node.raw
          : "";
  const either = ({ alternatives }: { alternatives: AST.Alternative[] }): Pattern => [
    "any",
    alternatives.map(({ elements }) => ["all", elements.map(convert)]),
  ];
  const convert = (node: AST.Node): Pattern => {
    switch (node.type) {
      case "Character":
        return ["text", String.fromCodePoint(node.value)];
      case "CharacterSet":
        // With line ends, whatever the flags say: text that just fails to match is as telling.
        return ["class", node.kind === "any" ? "[\\s\\S]" : `[${node.raw}]`];
      case "CharacterClass":
        return ["class", `[${node.negate ? "^" : ""}${node.elements.map(inClass).join("")}]`];
      case "Quantifier":
        return ["repeat", node.min, Math.min(node.max, 10_000), convert(node.element)];
      case "CapturingGroup":
        return ["group", groups.push(node), either(node)];
      case "Group":
        return either(node);
      case "Backreference":
        return ["again", Number(node.ref) || 1];
      default:
        return ["text", ""];
    }
  };
  return either(literal.pattern);
}
