export { measuringFiles, projectTests } from "./measuring-files.ts";
export { type Acceptance, expectedOf, rerunCommand, runBaseline, runTests } from "./run-tests.ts";
