import type { Language, Printer, PythonPrinter, Style } from "../languages/syntax/language.ts";
import { indentAt, widthOf } from "../languages/syntax/lines.ts";
import { headerComments, standsAlone } from "../languages/syntax/passage.ts";
import type { Scopes } from "../languages/syntax/scopes.ts";
import type { Block, Node, Source } from "../languages/syntax/tree.ts";
import { textOf } from "../languages/syntax/walk.ts";
import type { Edit } from "./types.ts";

export type Family = "duplication" | "readability" | "patterns";

/** A kind of rewrite. It answers for exactness; the planner decides whether the result reads better. */
export interface Rule<Print extends Printer = Printer> {
  name: string;
  family: Family;
  /** Only Python, unless it says otherwise. */
  languages?: Language["name"][];
  summary: string;
  example: { before: string; after: string };
  /** By default it is asked about each function that is not simple, since one is much cheaper to parse again than a file. */
  reach?: "file" | "any function";
  /** Asked of every node, outermost first. Offers nothing to decline, or several candidates, best first. */
  propose(node: Node, site: Site<Print>): Candidate | Candidate[] | undefined;
}

export type PythonRule = Rule<PythonPrinter>;
export type PythonSite = Site<PythonPrinter>;
export const BOTH: Language["name"][] = ["python", "javascript"];

export interface Candidate {
  /** One sentence for the reviewer. */
  why: string;
  /** Against `site.source.text`. They may add functions beside the one that they change. */
  edits: Edit[];
  /** What it is worth beyond what the burden can see; a statement is 20. Its rule must never offer on its own output. */
  gain?: number;
}

/** The code that a rule is looking at: a function with any that were split from it, or the whole file. */
export interface Site<Print extends Printer = Printer> {
  language: Language;
  source: Source;
  scopes: Scopes;
  print: Print;
  /** The file as it was when this pass over its functions began. */
  file: {
    source: Source;
    scopes: Scopes;
    /** The functions that the pass has added since, by name. */
    added?: Set<string>;
  };
  /** The dotted name of the class around the source, with a final dot; or empty. */
  prefix: string;
  lineLength: number;
  quote: Style["quote"];
}

export function offers(rule: Rule, node: Node, site: Site): Candidate[] {
  if (site.source.hasBraces && isCramped(node, site.source)) return [];
  const offered = rule.propose(node, site) ?? [];
  return Array.isArray(offered) ? offered : [offered];
}

/** A statement that shares its line, or has no braces round it, has no room to become several. */
function isCramped(node: Node, source: Source): boolean {
  if (node.kind === "if" && node.parent?.kind === "if") return isCramped(node.parent, source);
  return node.kind !== "function" && node.parent?.kind === "block" && !standsAlone(source, node);
}

/** Whether `code` fits on a line that is indented as `node` is. */
export function fits(code: string, node: Node, { source, lineLength }: Site): boolean {
  return !code.includes("\n") && widthOf(indentAt(source.text, node.start) + code) <= lineLength;
}

/** A comment such as `# pragma: no cover` speaks to a tool about the very line that it is on. */
export function hasDirective(block: Block, { source }: Site): boolean {
  return headerComments(source, block).some((comment) =>
    /\b(noqa|nosec|nocov|eslint|jshint|istanbul|[cv]8 ignore|ts-(ignore|expect))|\w:\s*(ignore|no |disable|skip|off)/i.test(
      textOf(source, comment),
    ),
  );
}
