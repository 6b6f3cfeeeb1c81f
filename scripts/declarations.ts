import { readFileSync } from "node:fs";
import { rollup } from "rollup";
import { dts } from "rollup-plugin-dts";

// Writes dist/index.d.ts: the library's types in one file, less all that they do not refer to.
const bundle = await rollup({
  input: "src/index.ts",
  external: (name) => !/^[./]|^src\//.test(name),
  plugins: [dts({ compilerOptions: { noCheck: true } })],
  treeshake: { moduleSideEffects: false },
  onwarn: () => {},
});
const { output } = await bundle.write({ file: "dist/index.d.ts" });

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8")) as { dependencies: object };
const isInstalled = (name: string): boolean =>
  Object.keys(dependencies).some((own) => `${name}/`.startsWith(`${own}/`));
const missing = output[0].imports.filter((name) => !isInstalled(name));
if (missing.length > 0) throw new Error(`The library's types import ${missing.join(", ")}, which its users lack.`);
