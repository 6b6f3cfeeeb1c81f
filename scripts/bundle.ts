import { existsSync, readFileSync } from "node:fs";
import { relative } from "node:path";
import { build } from "esbuild";
import { chartFonts, fontPackage, prebuiltCanvas } from "./charts.ts";
import { licenceNotices } from "./licence-notices.ts";
import { writeDist } from "./write-dist.ts";

const entryPoints: Record<string, string> = {
  cli: "src/cli/main.ts",
  "landlock-launcher": "sandbox/landlock/launcher.ts",
};

/** Bundles the product into dist/. Only packages that carry binaries or wasm stay outside. */
export async function bundle(): Promise<void> {
  const manifest = JSON.parse(readFileSync("package.json", "utf8")) as { dependencies: Record<string, string> };
  const { outputFiles, metafile } = await build({
    entryPoints: Object.fromEntries(Object.entries(entryPoints).filter(([, path]) => existsSync(path))),
    outdir: "dist",
    chunkNames: "chunks/[name]-[hash]",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    external: Object.keys(manifest.dependencies).filter((name) => !/^(@langchain\/|zod$)/.test(name)),
    banner: {
      js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
    },
    plugins: [prebuiltCanvas],
    write: false,
    metafile: true,
    logLevel: "warning",
  });
  const notices = licenceNotices([...Object.keys(metafile.inputs), `${fontPackage}/`]);
  writeDist([
    ...chartFonts(),
    ...outputFiles.map(({ path, contents }) => ({ path: relative("dist", path), bytes: contents })),
    { path: "THIRD-PARTY-NOTICES.txt", bytes: Buffer.from(notices) },
  ]);
}
