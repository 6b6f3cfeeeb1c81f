import type { TestResult } from "../../test-runner.ts";
import { importStatements } from "../project/import-scan.ts";
import { isTestCode } from "../project/index.ts";

const missingName: RegExp =
  /\b(?:AttributeError|ImportError): .*(?:has no attribute|does not have the attribute|cannot import name) '(\p{ID_Continue}+)'/u;

/** The private or imported name that a test asked for and the change removed. */
export function removedPrivateName(failure: TestResult, change: { before: string; after: string }): string | undefined {
  const { raisedIn, message } = failure;
  // Raised anywhere else, it is the project's own code that misses the name.
  if (!raisedIn || !isTestCode(raisedIn)) return undefined;
  const name = missingName.exec(message)?.[1];
  if (name === undefined) return undefined;
  const imported = importStatements(change.before).flatMap(({ module, names }) => (names.length ? names : module));
  const exported = /^__all__\b[^\])]*/m.exec(change.before)?.[0] ?? "";
  const isPrivate = (/^_(?!_.*__$)/.test(name) || imported.includes(name)) && !mentions(exported, name);
  return isPrivate && mentions(change.before, name) && !mentions(change.after, name) ? name : undefined;
}

function mentions(source: string, name: string): boolean {
  const code = source.replace(/("""|''')[\s\S]*?\1|#.*/g, " ");
  return code.split(/\P{ID_Continue}+/u).includes(name);
}
