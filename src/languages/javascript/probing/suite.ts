import { readFileSync } from "node:fs";
import { asset } from "../../../run/assets.ts";
import { type CheckedStep, checkedSteps } from "../../probing/checked-steps.ts";
import { claim } from "../../probing/names.ts";
import type { Mask, Pin, Script } from "../../probing/specimen.ts";
import { JAVASCRIPT_WORDS, testName } from "../../probing/test-names.ts";
import type { TestFile } from "../../types.ts";
import { configurationFor, type Framework, suiteName } from "../testing/saved-suites.ts";
import { quoted } from "./spelling.ts";

const SUPPORT: string = "xiyou-support.cjs";
const SUPPORT_NAMES: string[] = ["Fails", "assertLike", "interfaceOf", "sceneOf", "shared", "show", "throws"];

interface SuiteRequest {
  file: string;
  framework: Framework;
  alias: string;
  hidden: string[];
  variables: string[];
  isAsync: boolean;
  pins: (Pin & { script: Script })[];
}

/** One test file that pins the original's behaviour. Its name keeps a project's own runner from picking it up. */
export function writeSuite({ file, framework, alias, hidden, variables, isAsync, pins }: SuiteRequest): {
  files: TestFile[];
  names: string[];
} {
  // jest and vitest fail a file that holds no test.
  if (pins.length === 0) return { files: [], names: [] };
  const taken = new Set<string>();
  const names = pins.map((pin) =>
    claim(taken, testName(pin, JAVASCRIPT_WORDS))
      .replace(/^test_/, "")
      .replaceAll("_", " "),
  );
  const tests = pins.map((pin, index) => {
    const lines = checkedSteps(pin, pin.script).flatMap((step) => linesOf(step, alias, isAsync));
    const body = lines.some((line) => /assert|throws/.test(line))
      ? lines
      : [...lines, `assert.notEqual(${alias}, undefined);`];
    return [
      `test(${quoted(names[index] ?? "")}, scene(async (world, ${alias}) => {`,
      ...body.map((line) => `  ${line}`),
      "}));",
    ].join("\n");
  });
  const options = Object.entries({ hidden, variables }).flatMap(([name, values]) =>
    values.length > 0 ? `${name}: ${JSON.stringify(values)}` : [],
  );
  const used = SUPPORT_NAMES.filter((name) => name === "sceneOf" || tests.some((test) => test.includes(`${name}(`)));
  const header = [
    `// Pins what ${quoted(file)} does, right or wrong. From the project's root, run it with`,
    `// ${howToRun(framework)}`,
    ...importsFor(framework, used),
    "",
    `const scene = sceneOf(${quoted(file)}${options.length > 0 ? `, { ${options.join(", ")} }` : ""});`,
  ].join("\n");
  const suite = { path: suiteName(file, framework), text: `${[header, ...tests].join("\n\n")}\n` };
  const support = { path: SUPPORT, text: readFileSync(asset("dist", SUPPORT), "utf8") };
  return { files: [suite, support, ...configurationFor(framework)], names };
}

function howToRun(framework: Framework): string {
  const [configuration] = configurationFor(framework);
  if (!configuration) return "node --test <this file>";
  return `npx ${framework === "vitest" ? "vitest run" : framework} --config <this folder>/${configuration.path}`;
}

/** The tests themselves read the same under every runner. */
function importsFor(framework: Framework, names: string[]): string[] {
  const fromSupport = (all: string[]): string => `const { ${all.join(", ")} } = require("./${SUPPORT}");`;
  const start = ['"use strict";', 'const assert = require("node:assert/strict");'];
  if (framework === "node:test") return [...start, 'const { test } = require("node:test");', fromSupport(names)];
  if (framework === "jest")
    return [...start, fromSupport(["outsideJest", ...names]), "const test = outsideJest(__filename, globalThis.test);"];
  return [
    'import assert from "node:assert/strict";',
    'import { createRequire } from "node:module";',
    'import { test } from "vitest";',
    "",
    "const require = createRequire(import.meta.url);",
    fromSupport(names),
  ];
}

function linesOf(step: CheckedStep, alias: string, isAsync: boolean): string[] {
  const { bindings, target, report, masks, changes, effects } = step;
  const { seen, state } = report;
  const aftermath = changes.flatMap((aspect) => {
    const [relation, name = ""] = aspect.split(" ");
    if (relation === "after") return check(`show(${name})`, seen[aspect] ?? state?.[name] ?? "", masks[aspect]);
    return check(`shared(${name === target ? name : `${target}, ${name}`})`, seen[aspect] ?? "", masks[aspect]);
  });
  const entries = effects.flatMap((name) =>
    seen[name] === undefined ? [] : `${quoted(name)}: ${literal(seen[name])}`,
  );
  const unmasked = [`assert.deepEqual(world.effects(), {${entries.length > 0 ? ` ${entries.join(", ")} ` : ""}});`];
  const masked = [
    "{",
    "  const effects = world.effects();",
    ...effects.flatMap((name) =>
      check(`effects[${quoted(name)}] ?? ""`, seen[name] ?? "", masks[name]).map((line) => `  ${line}`),
    ),
    "}",
  ];
  const made = [...bindings.map(([name, value]) => `const ${name} = ${value};`), ...call(step, alias)];
  if (isAsync && aftermath.length + effects.length === 0) return [...made, "await world.carryOn();"];
  return [
    ...made,
    ...(isAsync ? ["await world.settle();"] : []),
    ...aftermath,
    // Asking also restarts the time from which calls are dated.
    ...(effects.length === 0
      ? isAsync
        ? ["world.effects();"]
        : []
      : effects.some((name) => masks[name])
        ? masked
        : unmasked),
  ];
}

function call({ target, source, report: { seen, own }, masks, isKept }: CheckedStep, alias: string): string[] {
  if (seen.raises) {
    // With braces, so that a rejected promise does not pass for a throw.
    const attempt =
      `await throws(${quoted(seen.raises)}, ${source.includes("await ") ? "async " : ""}() => { world.held(${source}); })`.replace(
        /world\.held\((await .*)\); \}\)$/s,
        "$1; })",
      );
    return own && masks.message !== "all" ? check(attempt, seen.message ?? "", masks.message) : [`${attempt};`];
  }
  if (!target || target === alias) return [target ? `${alias} = ${source};` : `${source};`];
  const held = seen.result === "<promise>" ? `world.held(${source})` : source;
  if (!isKept && masks.result !== "all")
    return check(
      source.startsWith("interfaceOf(") ? source : `show(${held})`,
      source.startsWith("interfaceOf(") ? JSON.parse(seen.result ?? '""') : (seen.result ?? ""),
      masks.result,
    );
  return [`const ${target} = ${held};`, ...check(`show(${target})`, seen.result ?? "", masks.result)];
}

function check(source: string, expected: string, mask: Mask | undefined): string[] {
  if (mask === "all" || mask === "order") return [];
  return [mask ? `assertLike(${source}, ${literal(mask.like)});` : `assert.equal(${source}, ${literal(expected)});`];
}

/** In single quotes where that spares escaping the double ones. */
function literal(text: string): string {
  return text.includes('"') && !text.includes("'")
    ? `'${quoted(text)
        .slice(1, -1)
        .replace(/\\(.)/g, (whole, next) => (next === '"' ? next : whole))}'`
    : quoted(text);
}
