import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { type BuildOptions, build, type Plugin } from "esbuild";
import { chartFonts, fontPackage, prebuiltCanvas } from "./charts.ts";
import { latePackages, lateTools } from "./late-tools.ts";
import { licenceNotices } from "./licence-notices.ts";
import { compilePage } from "./page.ts";
import { writeDist } from "./write-dist.ts";

interface Compiled {
  text: string;
  inputs: string[];
}

const defineRequire: string =
  'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);';

/** LangGraph asks for it by another name, under which it would be loaded twice. */
const oneSqlite: Record<string, string> = { "better-sqlite3": "libsql" };

const builtLibrary: Plugin = {
  name: "built-library",
  setup(build): void {
    build.onResolve({ filter: /^\.\.\/index\.ts$/ }, () => ({ path: "./index.js", external: true }));
  },
};

/** A command imports its work only when it runs, so the help needs none of it. */
const withoutWork: Plugin = {
  name: "without-work",
  setup(build): void {
    build.onResolve({ filter: /./ }, ({ kind, importer }) =>
      kind !== "import-statement" && importer.endsWith(".ts") ? { external: true } : undefined,
    );
  },
};

/** LangGraph imports nearly all of LangChain in case a checkpoint holds one of its objects. That can wait until one does. */
const lateReviver: Plugin = {
  name: "late-reviver",
  setup(build): void {
    build.onResolve({ filter: /^@langchain\/core\/load$/ }, ({ path, importer }) =>
      importer.endsWith("jsonplus.js") ? { path, namespace: "late" } : undefined,
    );
    build.onLoad({ filter: /./, namespace: "late" }, ({ path }) => ({
      contents: `export const load = async (...args) => (await import("${path}")).load(...args);`,
      resolveDir: ".",
    }));
  },
};

/** Zod would set up its messages in some sixty languages at every start. */
const englishZod: Plugin = {
  name: "english-zod",
  setup(build): void {
    build.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    }));
  },
};

/** Bundles the product into dist/. Only packages that carry binaries or wasm stay outside. */
export async function bundle(): Promise<void> {
  const [product, help, library, served, clients] = await Promise.all([
    compileScript(prebuiltCanvas),
    compileScript(withoutWork),
    compileLibrary(),
    compile("src/library/served.ts", { format: "esm", plugins: [builtLibrary] }),
    compile("src/agents/models/clients.ts", { format: "esm", banner: { js: defineRequire }, external: dependencies() }),
  ]);
  const define = { PRODUCT: JSON.stringify(product.name), HELP: JSON.stringify(help.name) };
  const launcher = await compile("src/cli/launch.ts", { format: "esm", define });
  // It starts for every confined process, and as an ES module it would take a third longer.
  const landlock = await compile("sandbox/landlock/launcher.ts", { format: "cjs" });
  const inSandbox = (entry: string): Promise<Compiled> =>
    compile(`sandbox/probes/javascript/${entry}`, {
      format: "cjs",
      minifyWhitespace: true,
      minifySyntax: true,
      lineLimit: 200,
    });
  const [probe, support, journal] = await Promise.all([
    inSandbox("probe/main.ts"),
    inSandbox("support/index.ts"),
    inSandbox("journal.ts"),
  ]);
  // A neutral platform makes an import of a Node built-in fail the build. No value in an isolate is a URL.
  const isolate = await compile("sandbox/probes/javascript/isolate/inside.ts", {
    platform: "neutral",
    format: "iife",
    globalName: "inside",
    define: { URL: "NoValue", URLSearchParams: "NoValue" },
    banner: { js: '(() => { "use strict"; class NoValue {}' },
    footer: { js: "return inside.enter; })()" },
  });
  // This file is saved beside users' tests, so it carries the notices of what it holds.
  const supportNotices = licenceNotices(support.inputs).replace(/^/gm, "// ");
  const page = await compilePage();
  const texts = {
    "prettier/as-project.mjs": (await compile("sandbox/probes/javascript/prettier.ts", { format: "esm" })).text,
    "javascript-probe.cjs": probe.text,
    "javascript-isolate.js": isolate.text,
    "javascript-journal.cjs": journal.text,
    "javascript-ruler.cjs": (await inSandbox("ruler.ts")).text,
    "xiyou-support.cjs": `/* eslint-disable */\n// @ts-nocheck\n${support.text}\n${supportNotices}\n`,
    [`chunks/${product.name}`]: product.text,
    [`chunks/${help.name}`]: help.text,
    "cli.js": launcher.text,
    "index.js": library.text,
    "model-clients.js": clients.text,
    "graphs.js": served.text,
    "landlock-launcher.cjs": landlock.text,
    "THIRD-PARTY-NOTICES.txt": licenceNotices([
      ...product.inputs,
      ...library.inputs,
      ...clients.inputs,
      ...landlock.inputs,
      ...probe.inputs,
      ...page.inputs,
      ...latePackages,
      `${fontPackage}/`,
    ]),
  };
  writeDist([
    ...chartFonts(),
    ...lateTools(),
    ...page.files,
    ...Object.entries(texts).map(([path, text]) => ({ path, bytes: Buffer.from(text) })),
  ]);
}

/** One plain script, since V8 can cache the compiled code of a script but Node 20 offers that for no module. */
async function compileScript(plugin: Plugin): Promise<Compiled & { name: string }> {
  const { text, inputs } = await compile("src/cli/main.ts", {
    format: "cjs",
    banner: { js: '(function (require, importMetaUrl) { "use strict";' },
    footer: { js: "})" },
    define: { "import.meta.url": "importMetaUrl" },
    supported: { "dynamic-import": false },
    minifyWhitespace: true,
    lineLimit: 200,
    legalComments: "none",
    alias: oneSqlite,
    plugins: [plugin, lateReviver, englishZod],
  });
  const name = `xiyou-${createHash("sha256").update(text).digest("hex").slice(0, 16)}.cjs`;
  return { name, text: asAscii(text), inputs };
}

/** LangGraph, LangChain's core and zod stay outside, so that the library shares them with its user. */
function compileLibrary(): Promise<Compiled> {
  return compile("src/index.ts", {
    format: "esm",
    banner: { js: defineRequire },
    external: dependencies(),
    alias: oneSqlite,
    legalComments: "none",
    plugins: [prebuiltCanvas],
  });
}

function dependencies(): string[] {
  return Object.keys((JSON.parse(readFileSync("package.json", "utf8")) as { dependencies: object }).dependencies);
}

async function compile(entry: string, options: BuildOptions): Promise<Compiled> {
  const { outputFiles, metafile } = await build({
    entryPoints: [entry],
    bundle: true,
    platform: "node",
    target: "node20",
    external: dependencies().filter((name) => !/^(@langchain\/|zod$)/.test(name)),
    logLevel: "warning",
    ...options,
    write: false,
    metafile: true,
  });
  return { text: outputFiles[0]?.text ?? "", inputs: Object.keys(metafile.inputs) };
}

/** ASCII is read without decoding. esbuild escapes strings and names itself, but not regular expressions. */
function asAscii(script: string): string {
  return script.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
