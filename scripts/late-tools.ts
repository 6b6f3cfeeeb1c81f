import { readdirSync, readFileSync } from "node:fs";
import type { OutputFile } from "../reports/zip.ts";

export const latePackages: string[] = ["node_modules/typescript/", "node_modules/prettier/"];

/** The parts of TypeScript and prettier that xiyou uses. They are bundles already, and few runs load them. */
export function lateTools(): OutputFile[] {
  const libraries = readdirSync("node_modules/typescript/lib").filter((name) => /^lib\..*d\.ts$/.test(name));
  const plugins = ["babel", "estree", "typescript", "yaml"].map((name) => `plugins/${name}.mjs`);
  const copies: [from: string, to: string][] = [
    ["typescript/lib/typescript.js", "typescript/typescript.cjs"],
    ["typescript/ThirdPartyNoticeText.txt", "typescript/ThirdPartyNoticeText.txt"],
    ...libraries.map((name): [string, string] => [`typescript/lib/${name}`, `typescript/${name}`]),
    ["prettier/standalone.js", "prettier/standalone.cjs"],
    ["prettier/plugins/babel.js", "prettier/plugins/babel.cjs"],
    ["prettier/plugins/estree.js", "prettier/plugins/estree.cjs"],
    // The whole program reads a project's configuration, in the sandbox.
    ...["THIRD-PARTY-NOTICES.md", "index.mjs", "doc.mjs", ...plugins].map((name): [string, string] => [
      `prettier/${name}`,
      `prettier/${name}`,
    ]),
  ];
  return copies.map(([from, path]) => ({ path, bytes: readFileSync(`node_modules/${from}`) }));
}
