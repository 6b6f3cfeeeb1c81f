import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { describe, expect, it } from "vitest";
import { learn } from "../../src/explore/index.ts";
import { openJavaScript } from "../../src/languages/javascript/probing/index.ts";
import { loadDoubts } from "../../src/languages/javascript/probing/load-doubts.ts";
import { openResolver } from "../../src/languages/javascript/resolve/index.ts";
import { findRoot } from "../../src/run/workspace/index.ts";
import { passes, projectOf, resultOf, seenBy } from "./probes.ts";

const json = JSON.stringify;

/** Each is imported by one file of a project, and must export `value`. */
const flavours: Record<string, [files: Record<string, string>, value: unknown]> = {
  "a.mjs": [
    {
      "a.mjs": 'import c from "./c.cjs"; export const value = c.default;',
      "c.cjs": "exports.__esModule = true; exports.default = 1;",
    },
    1,
  ],
  "compiled.ts": [{ "compiled.ts": 'import c from "./c.cjs"; export const value: number = c;' }, 1],
  "bare.mjs": [
    { "bare.mjs": "export const value = [typeof require, typeof __dirname, typeof module, typeof this].join();" },
    "undefined,undefined,undefined,undefined",
  ],
  "meta.mjs": [
    {
      "meta.mjs": `import { createRequire } from "node:module";
        const require = createRequire(import.meta.url); const __dirname = "import.meta";
        export const value = __dirname + require("./d.json").n + require("plain");`,
      "d.json": '\ufeff{ "n": 2 }',
      "node_modules/plain/index.js": "module.exports = 3;",
    },
    "import.meta23",
  ],
  "json.mjs": [{ "json.mjs": 'import d from "./d.json" with { type: "json" }; export const value = d.n;' }, 2],
  "hoisted.mjs": [{ "hoisted.mjs": 'export const value = d.n; import d from "./d.json";' }, 2],
  "waits.mjs": [
    {
      "waits.mjs": 'import { n } from "./slow.mjs"; export const value = n + (await import("./a.mjs")).value;',
      "slow.mjs": "export const n = await new Promise((done) => setTimeout(done, 60000, 4));",
    },
    5,
  ],
  "cycle.mjs": [
    {
      "cycle.mjs": 'import { two } from "./back.mjs"; export const one = 1; export const value = two();',
      "back.mjs": 'import { one } from "./cycle.mjs"; export const two = () => one + 1;',
    },
    2,
  ],
  "umd.js": [
    {
      "umd.js":
        '(function (root, make) { typeof module === "object" ? (module.exports = make()) : (root.u = make()); })(this, function () { return { value: !module.parent }; });',
    },
    false,
  ],
  "only.mjs": [
    {
      "only.mjs": 'import n from "only"; import { w } from "waiting"; export const value = n + w;',
      "node_modules/only/package.json": json({ type: "module", exports: { import: "./i.js" } }),
      "node_modules/only/i.js": "export default 6;",
      "node_modules/waiting/package.json": json({ type: "module", exports: "./i.js" }),
      "node_modules/waiting/i.js": "export const w = await 1;",
    },
    7,
  ],
  "typed.ts": [
    {
      "typed.ts": `import plain = require("plain"); import { E, type T } from "./enums.js"; import { U } from "absent";
        namespace Types { export type A = T | U; } declare namespace Ambient { const a: 1; }
        export const value: Types.A = E.B + plain;`,
      "enums.ts": "export const enum E { A = 4, B } export type T = number;",
    },
    8,
  ],
  "old/fields.ts": [
    {
      "old/tsconfig.json": json({ compilerOptions: { target: "ES2019" } }),
      "old/fields.ts":
        "class A { x?: number; y = this.z; constructor(public z = 1) {} } export const value = JSON.stringify([new A().y, 'x' in new A()]);",
    },
    "[1,false]",
  ],
  "classic.jsx": [
    { "classic.jsx": "/** @jsx h */ const h = (tag, _, text) => tag + text; export const value = <b>x</b>;" },
    "bx",
  ],
  "automatic.tsx": [
    {
      "automatic.tsx": 'import styles from "./s.module.css"; export const value = <i className={styles.big} />;',
      "s.module.css": ".big {}",
      "node_modules/react/jsx-runtime.js": "exports.jsx = (tag, props) => tag + props.className;",
    },
    "ibig",
  ],
  "own.js": [{ "own.js": 'exports.value = require("#data").n + require("shop/data").n;' }, 4],
};

describe.concurrent("loading JavaScript", () => {
  it("takes every flavour of module, in the probe and in a saved test", async () => {
    const names = Object.keys(flavours);
    const context = await projectOf({
      ...Object.assign({}, ...Object.values(flavours).map(([files]) => files)),
      "package.json": json({ name: "shop", imports: { "#data": "./d.json" }, exports: { "./data": "./d.json" } }),
      "m.mjs": `${names.map((name, index) => `import * as m${index} from "./${name}";`).join("\n")}
        export const values = () => [${names.map((_, index) => `m${index}.value`)}];`,
    });
    const shown = await resultOf(context, "m.mjs", "m.values()");
    expect(shown).toMatch(/^\[/);
    const values = JSON.parse(shown);
    expect(Object.fromEntries(names.map((name, index) => [name, values[index]]))).toEqual(
      Object.fromEntries(names.map((name) => [name, flavours[name][1]])),
    );
    expect(
      passes(await learn(context, { file: "m.mjs", projectTests: [], seed: 1, budgetMs: 300 }), context.workspace.root),
    ).toBe(true);
  });

  it("finds a workspace's packages in the copy, and others where they are installed", async () => {
    const files = {
      "node_modules/above/index.js": "module.exports = 'above';",
      "repo/package.json": json({ workspaces: ["packages/*"] }),
      "repo/.gitignore": "dist\n",
      "repo/node_modules/dep/index.js": "module.exports = 'hoisted';",
      "repo/node_modules/.pnpm/far@1/node_modules/far/index.js": "module.exports = require('peer');",
      "repo/node_modules/.pnpm/far@1/node_modules/peer/index.js": "module.exports = 'peer';",
      "repo/packages/config/package.json": "{}",
      "repo/packages/config/base.json":
        '{ /* shared */ "compilerOptions": { "baseUrl": "../app", "paths": { "~/*": ["src/*"] } } }',
      "repo/packages/source/package.json": json({ exports: "./src/index.ts" }),
      "repo/packages/source/src/index.ts": 'import dep from "dep"; export default dep as string;',
      "repo/packages/built/package.json": json({ main: "dist/index.js" }),
      "repo/packages/built/dist/index.js": "module.exports = 'built';",
      "repo/packages/app/package.json": "{}",
      "repo/packages/app/tsconfig.json": json({ extends: "@w/config/base.json" }),
      "repo/packages/app/node_modules/dep/index.js": "module.exports = 'nested';",
      "repo/packages/app/src/near/index.ts": "export default 'near';",
      "repo/packages/app/src/m.ts": `${["above", "dep", "far", "@w/source", "@w/built", "~/near", "src/near"].map((name, index) => `import n${index} from "${name}";`).join("")}
        export const all = [n0, n1, n2, n3, n4, n5, n6].join();`,
    };
    const links = {
      "repo/node_modules/@w/config": "repo/packages/config",
      "repo/node_modules/@w/built": "repo/packages/built",
      "repo/packages/app/node_modules/@w/source": "repo/packages/source",
      "repo/packages/app/node_modules/far": "repo/node_modules/.pnpm/far@1/node_modules/far",
    };
    const context = await projectOf(files, { links, under: "repo" });
    const file = "packages/app/src/m.ts";
    expect(await resultOf(context, file, "m.all")).toBe('"above,nested,peer,hoisted,built,near,near"');
    expect(findRoot(resolve(context.workspace.root, file))).toBe(context.workspace.root);
    const find = openResolver(context.workspace);
    expect(["@w/source", "far", "node:fs", "absent"].map((name) => find(file, name))).toMatchObject([
      { kind: "project", path: "packages/source/src/index.ts" },
      { kind: "package", name: "far" },
      { kind: "builtin", name: "fs" },
      undefined,
    ]);
    expect(
      passes(await learn(context, { file, projectTests: [], seed: 1, budgetMs: 200 }), context.workspace.root),
    ).toBe(true);
  });

  it("has the project's TypeScript compile namespaces and decorators", async () => {
    const files = {
      "package.json": "{}",
      "tsconfig.json": json({ compilerOptions: { experimentalDecorators: true } }),
      "m.ts": `export namespace Rates { export const base = 2; }
        const mark = (target: any) => { target.marked = 3; };
        const twice = (_: object, __: string, d: PropertyDescriptor) => ({ value: () => 2 * d.value() });
        @mark
        export class A { @twice one() { return Rates.base; } }`,
    };
    const context = await projectOf(files, {
      links: { "node_modules/typescript": realpathSync("node_modules/typescript") },
      read: [realpathSync("node_modules/typescript")],
    });
    expect(await resultOf(context, "m.ts", "[new m.A().one(), m.A.marked]")).toBe("[4, 3]");
  });

  it("names what it cannot load, and does not blame a candidate for it", async () => {
    const context = await projectOf({ "package.json": "{}", "m.ts": "export const a = 1;" });
    const candidate = { "m.ts": "namespace N { export const a = 1; }\nexport const a = N.a;" };
    expect(await openJavaScript(context, "m.ts", [], candidate)).toMatch(
      /^The new version was stopped while loading: cannot load m.ts: it has a namespace.*typescript/,
    );
  });

  it("fails a candidate as Node would", async () => {
    const context = await projectOf({ "package.json": json({ type: "module" }), "m.js": "export const a = 1;" });
    const specimen = await openJavaScript(context, "m.js", [], { "m.js": "module.exports = { a: 1 };" });
    expect(specimen.candidate.failure).toBe("ReferenceError: module is not defined");
    expect(await seenBy(specimen.original, ["m.a"])).toEqual([[{ result: "1" }]]);
    await specimen.close();
  });
});

it("doubts a candidate that only the probe's loader would take", async () => {
  const before = "export const value = 1;";
  const { workspace } = await projectOf({ "m.mjs": before, "a.mjs": "export const one = 1;" });
  const doubts = (after) => loadDoubts(workspace, "m.mjs", before, { "m.mjs": after }).join();
  expect(doubts('import { one } from "./a"; export const value = one;')).toMatch(/must name the whole file/);
  const required = 'const require = process.getBuiltinModule("module").createRequire(import.meta.url); require("./a");';
  for (const loose of ['import "./a";', 'export * from "./a";', 'export const f = () => import("./a");'])
    expect(doubts(`${loose} ${required} ${before}`)).toMatch(/must name the whole file/);
  expect(doubts(`${required} ${before}`)).toBe("");
  expect(doubts('import { one, two } from "./a.mjs"; export const value = one;')).toMatch(/does not export two/);
  expect(doubts("export const value = one ?? 1; export const one = 1;")).toMatch(/one is read before/);
  expect(doubts('import { one } from "./a.mjs"; export { value }; const value = one;')).toBe("");
});
