export { checkSyntax } from "./check-syntax.ts";
export { compileProbes, probesFolder } from "./compiled-probes.ts";
export { findPython } from "./find-python.ts";
export { locateModule } from "./locate-module.ts";
export { importersOf, isTestCode, isTestFile, relatedTests } from "./related-tests.ts";
