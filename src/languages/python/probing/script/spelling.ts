import type { Spelling } from "../../../probing/script.ts";
import { variableName } from "./names.ts";
import { fill, sourceOf } from "./values.ts";

export const spelling: Spelling = {
  sourceOf,
  fill,
  variableName,
  binding: (name, source) => `${name} = ${source}`,
};
