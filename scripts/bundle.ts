import { existsSync, readFileSync } from "node:fs";
import { build } from "esbuild";

const entryPoints: Record<string, string> = {
  cli: "src/cli/main.ts",
  "landlock-launcher": "sandbox/landlock/launcher.ts",
};

/** Bundles the product into dist/. Only packages that carry binaries or wasm stay outside. */
export async function bundle(): Promise<void> {
  const manifest = JSON.parse(readFileSync("package.json", "utf8")) as { dependencies: Record<string, string> };
  await build({
    entryPoints: Object.fromEntries(Object.entries(entryPoints).filter(([, path]) => existsSync(path))),
    outdir: "dist",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    external: Object.keys(manifest.dependencies).filter((name) => !/^(@langchain\/|zod$)/.test(name)),
    banner: {
      js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
    },
    logLevel: "warning",
  });
}
