import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { asset } from "../../../../run/assets.ts";
import { claim, flatName } from "../../../probing/names.ts";
import type { Pin, Script } from "../../../probing/specimen.ts";
import { testName } from "../../../probing/test-names.ts";
import type { TestFile, TestFramework } from "../../../types.ts";
import type { AttributeView } from "../probe.ts";
import type { Target } from "../target.ts";
import { testBody } from "./assertions.ts";
import { withinLineLength } from "./layout.ts";
import { IMPORTS, quoted } from "./values.ts";

const SUPPORT = "xiyou_support";
const SUPPORT_NAMES: string[] =
  "Fails Scene assert_exactly assert_like assert_words describe interface is_hashable raises shared".split(" ");

interface SuiteRequest {
  target: Target;
  view: AttributeView;
  framework: TestFramework;
  stateful: boolean;
  formatted: boolean;
  pins: (Pin & { script: Script })[];
}

/** One test file that pins the original's behaviour, and the support package that it imports. */
export function writeSuite(request: SuiteRequest): { files: TestFile[]; names: string[] } {
  const { target, framework, pins } = request;
  const taken = new Set<string>();
  const names = pins.map((pin) => claim(taken, testName(pin)));
  const self = framework === "unittest" ? "self, " : "";
  const tests = pins.map((pin, index) => [
    "@scene",
    `def ${names[index]}(${self}world, ${target.alias}):`,
    ...indent(testBody(pin, pin.script)),
  ]);
  const body =
    framework === "unittest"
      ? [
          "class Behaviour(unittest.TestCase):",
          tests.map((test) => indent(test).join("\n")).join("\n\n") || "    pass",
        ].join("\n")
      : tests.map((test) => test.join("\n")).join("\n\n\n");
  const text = `${[header(request, body), body].filter(Boolean).join("\n\n\n")}\n`;
  return {
    files: [
      { path: suiteName(target.file), text: request.formatted ? withinLineLength(text) : text },
      ...supportFiles(),
    ],
    names,
  };
}

/** Named after the whole path, so that two `utils.py` do not meet, and unlike the project's own `test_utils.py`. */
export function suiteName(file: string): string {
  return `test_${flatName(file.replace(/\.py$/, ""), /[^\p{L}\d_/]+/gu)}_behaviour.py`;
}

function header({ target, view, framework, stateful }: SuiteRequest, body: string): string {
  const code = body.replace(/"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/g, '""');
  const isUsed = (name: string): boolean => new RegExp(`(?<![\\w.])${name}[(.]`).test(code);
  const used = Object.entries(IMPORTS).filter(([name]) => isUsed(name));
  const modules = [...new Set(used.map(([, module]) => module))].sort();
  const isWhole = (module: string): boolean => IMPORTS[module] === module && module !== "datetime";
  const list = (texts: string[]): string => `[${texts.map(quoted).join(", ")}]`;
  const options = [
    target.roots.join() !== "." && `roots=${list(target.roots)}`,
    // Importing a whole package for each test is slow, and needless where no call leaves a trace.
    !stateful && target.name.includes(".") && "fresh=False",
    target.variables.length > 0 && `variables=${list(target.variables)}`,
    view.hidden.length > 0 && `hidden=${list(view.hidden)}`,
    view.computed.length > 0 && `computed=${list(view.computed)}`,
  ].filter(Boolean);
  return [
    `"""Pins what ${quoted(target.file).slice(1, -1).replaceAll('"', "'")} does, right or wrong. Run it from the project's root."""`,
    "",
    ...["os", "sys", ...(framework === "unittest" ? ["unittest"] : []), ...modules.filter(isWhole)]
      .sort()
      .map((module) => `import ${module}`),
    ...modules
      .filter((module) => !isWhole(module))
      .map(
        (module) => `from ${module} import ${used.flatMap(([name, from]) => (from === module ? name : [])).join(", ")}`,
      ),
    "",
    "sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))",
    `from ${SUPPORT} import ${SUPPORT_NAMES.filter((name) => name === "Scene" || isUsed(name)).join(", ")}  # noqa: E402`,
    "",
    `scene = Scene(${[quoted(target.name), quoted(target.file), ...options].join(", ")})`,
  ].join("\n");
}

function supportFiles(): TestFile[] {
  const folder = asset("sandbox", "probes", "python", SUPPORT);
  return readdirSync(folder)
    .filter((name) => name.endsWith(".py"))
    .map((name) => ({ path: `${SUPPORT}/${name}`, text: readFileSync(join(folder, name), "utf8") }));
}

function indent(lines: string[]): string[] {
  return lines.map((line) => `    ${line}`);
}
