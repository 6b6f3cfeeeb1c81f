import { createRequire } from "node:module";
import type TS from "typescript";
import { asset } from "../../../run/assets.ts";

export const compilerFolder: string = asset("dist", "typescript");

/** xiyou's own copy, since the project's is users' code. It loads slowly, so reach this module by `import()` only. */
export const ts: typeof TS = createRequire(import.meta.url)(`${compilerFolder}/typescript.cjs`);

/** In the order of the text, `root` included. */
export function nodesIn<Found extends TS.Node>(root: TS.Node, test: (node: TS.Node) => node is Found): Found[] {
  const found: Found[] = [];
  const visit = (node: TS.Node): void => {
    if (test(node)) found.push(node);
    ts.forEachChild(node, visit);
  };
  visit(root);
  return found;
}

/** Nearest first. */
export function ancestorsOf(node: TS.Node): TS.Node[] {
  return node.parent ? [node.parent, ...ancestorsOf(node.parent)] : [];
}

export function functionAround(node: TS.Node): TS.SignatureDeclaration | undefined {
  return ts.findAncestor(node.parent, ts.isFunctionLike);
}

export function membersOf(type: TS.Type): TS.Type[] {
  return type.isUnion() ? type.types : [type];
}
