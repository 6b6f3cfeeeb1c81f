export { findRoot } from "./find-root.ts";
export { type Hashes, hashFiles } from "./hash-files.ts";
export { listFiles } from "./list-files.ts";
export { snapshot } from "./snapshot.ts";
