import type { Printer, Style } from "../languages/syntax/language.ts";
import { indentAt, widthOf } from "../languages/syntax/lines.ts";
import { headerComments } from "../languages/syntax/passage.ts";
import type { Scopes } from "../languages/syntax/scopes.ts";
import type { Block, Node, Source } from "../languages/syntax/tree.ts";
import { textOf } from "../languages/syntax/walk.ts";
import type { Edit } from "./types.ts";

export type Family = "duplication" | "readability" | "patterns";

/** A kind of rewrite. It answers for exactness; the planner decides whether the result reads better. */
export interface Rule {
  name: string;
  family: Family;
  summary: string;
  example: { before: string; after: string };
  /** What it must see at once. One function, by default, which is much cheaper to parse again. */
  reach?: "file";
  /** Asked of every node, outermost first. Offers nothing to decline, or several candidates, best first. */
  propose(node: Node, site: Site): Candidate | Candidate[] | undefined;
}

export interface Candidate {
  /** One sentence for the reviewer. */
  why: string;
  /** Against `site.source.text`. They may add functions beside the one that they change. */
  edits: Edit[];
  /** What it is worth beyond what the burden can see; a statement is 20. Its rule must never offer on its own output. */
  gain?: number;
}

/** The code that a rule is looking at: a function with any that were split from it, or the whole file. */
export interface Site {
  source: Source;
  scopes: Scopes;
  print: Printer;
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
  const offered = rule.propose(node, site) ?? [];
  return Array.isArray(offered) ? offered : [offered];
}

/** Whether `code` fits on a line that is indented as `node` is. */
export function fits(code: string, node: Node, { source, lineLength }: Site): boolean {
  return !code.includes("\n") && widthOf(indentAt(source.text, node.start) + code) <= lineLength;
}

/** A comment such as `# pragma: no cover` speaks to a tool about the very line that it is on. */
export function hasDirective(block: Block, { source }: Site): boolean {
  return headerComments(source, block).some((comment) =>
    /\b(noqa|nosec|nocov)|\w:\s*(ignore|no |disable|skip|off)/i.test(textOf(source, comment)),
  );
}
