import { join } from "node:path";
import { readIfPresent } from "../../run/files.ts";
import type { Layout } from "../layout.ts";
import { physicalLines, saysItIsGenerated } from "../plain-text.ts";
import { isOtherSource, isOtherTest } from "./toolchain.ts";

const notByHand: RegExp = /(^|\/)(\.[^/]+|vendor|third_party|testdata)\/|^(target|build)\//;

export const otherLayout: Layout = {
  isSource: isOtherSource,
  isTestCode: (file) => isOtherSource(file) && isOtherTest(file),
  isProductCode: (folder, path) =>
    !isOtherTest(path) && !notByHand.test(path) && !saysItIsGenerated(readIfPresent(join(folder, path))),
  isTooling: () => false,
  isInert: () => false,
  // Go runs these of every file in a package, though nothing names them.
  affectsOld: (file, text) => file.endsWith(".go") && /^(func init\(|var\b.*\()/m.test(text),
  logicalLines: physicalLines,
};
