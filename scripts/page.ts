import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { build } from "esbuild";
import type { OutputFile } from "../reports/zip.ts";

/** The page of `xiyou serve`: one script, one stylesheet, and the files that are served as they are. */
export async function compilePage(): Promise<{ files: OutputFile[]; inputs: string[] }> {
  const { outputFiles, metafile } = await build({
    entryPoints: { app: "web/main.tsx" },
    outdir: "web",
    bundle: true,
    format: "esm",
    target: "es2023",
    minify: true,
    logLevel: "warning",
    write: false,
    metafile: true,
  });
  const compiled = outputFiles.map(({ path, contents }) => ({ path: `web/${basename(path)}`, bytes: contents }));
  const copied = ["web/index.html", "web/icon.svg"].map((path) => ({ path, bytes: readFileSync(path) }));
  return { files: [...compiled, ...copied], inputs: Object.keys(metafile.inputs) };
}
