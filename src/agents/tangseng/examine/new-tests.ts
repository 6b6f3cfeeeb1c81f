import { layoutOf } from "../../../languages/layout.ts";
import type { Sources } from "../../../languages/types.ts";
import type { Tree } from "./sort-changes.ts";

const MOST_FILES = 40;
const MOST_BYTES = 500_000;

/** The tests that a change adds or edits, and their data. They suggest inputs, and have no say in the verdict. */
export function newTestsIn(before: Tree, after: Tree): Sources {
  const changed = [...after.hashes]
    .filter(([file, hash]) => hash !== "missing" && hash !== before.hashes.get(file) && !after.withheld.has(file))
    .map(([file]) => file)
    .filter((file) => layoutOf(file).isTestCode(file) || /(^|\/)tests?\//.test(file));
  const texts = changed.slice(0, MOST_FILES).flatMap((file) => {
    const bytes = after.read(file);
    return bytes.length <= MOST_BYTES ? [[file, bytes.toString()]] : [];
  });
  return Object.fromEntries(texts);
}
