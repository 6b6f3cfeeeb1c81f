#!/usr/bin/env node
// Runs the bundle with the code that V8 compiled for it last time. Compiling it anew takes longer than a small search.

/** The bundles' file names, which hold the hashes of their texts. The build fills them in. */
declare const PRODUCT: string;
declare const HELP: string;

// An `import` of these would also load all that their lazy properties stand for.
const fs = process.getBuiltinModule("node:fs");
const { join } = process.getBuiltinModule("node:path");
const { Script } = process.getBuiltinModule("node:vm");
const { createRequire } = process.getBuiltinModule("node:module");

const mostCaches: number = 16;
const name: string = /^(-h|--help|-V|--version)$/.test(process.argv.slice(2).join(" ")) ? HELP : PRODUCT;
const bundle: string = join(import.meta.dirname, "chunks", name);
const home: string = process.getBuiltinModule("node:os").homedir();
const folder: string = join(process.env.XDG_CACHE_HOME || join(home, ".cache"), "xiyou", "code");
// A cache holds the functions that ran, so each command has its own.
const command: string = /^[a-z-]{1,20}$/.exec(process.argv[2] ?? "")?.[0] ?? "";
const cache: string = join(folder, [name, process.version, process.arch, command].join("_"));

// A search makes much short-lived garbage, and little of the formatter runs, too briefly to repay optimising it.
const { setFlagsFromString } = process.getBuiltinModule("node:v8");
setFlagsFromString("--semi-space-growth-factor=8 --no-wasm-tier-up --no-wasm-dynamic-tiering --wasm-lazy-validation");
// Optimising functions that are merely warm takes a core from the probes. The flag's name depends on V8's version.
if (process.version.startsWith("v20.")) setFlagsFromString("--interrupt-budget=1500000");

const cachedData: Buffer | undefined = attempt(() => fs.readFileSync(cache));
const script = new Script(fs.readFileSync(bundle, "latin1"), { filename: bundle, cachedData });
if ((!cachedData || script.cachedDataRejected) && (name === HELP || !process.argv.some(isHelpFlag))) {
  // A run that printed its help or ended in an error has compiled too little to be worth keeping.
  process.once("exit", (code) => code !== 2 && attempt(saveCache));
}
script.runInThisContext()(createRequire(import.meta.url), import.meta.url);

function isHelpFlag(word: string): boolean {
  return word === "-h" || word === "--help" || word === "--list-rules";
}

function saveCache(): void {
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  fs.writeFileSync(`${cache}.${process.pid}`, script.createCachedData(), { flush: true });
  fs.renameSync(`${cache}.${process.pid}`, cache);
  const paths = fs.readdirSync(folder).map((file) => join(folder, file));
  const newestFirst = paths.sort((a, b) => fs.statSync(b).mtimeMs - fs.statSync(a).mtimeMs);
  for (const path of newestFirst.slice(mostCaches)) fs.rmSync(path);
}

/** A cache that is missing, or cannot be written, costs only time. */
function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
