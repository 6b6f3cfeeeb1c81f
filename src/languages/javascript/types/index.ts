export { annotate } from "./annotate.ts";
export { typeErrors, unmatched } from "./errors.ts";
export { type NewError, newTypeErrors } from "./new-errors.ts";
export { openProject } from "./project.ts";
