import { readFileSync } from "node:fs";
import type { Plugin } from "esbuild";
import { fontFiles } from "../reports/charts/fonts.ts";
import type { OutputFile } from "../reports/zip.ts";

export const fontPackage: string = "node_modules/@fontsource/noto-sans-sc";

/** chartjs-node-canvas asks for `canvas`, which needs a compiler. `overrides` mend that here, but not for users. */
export const prebuiltCanvas: Plugin = {
  name: "prebuilt-canvas",
  setup(build): void {
    build.onLoad({ filter: /chartjs-node-canvas[\\/]dist[\\/]freshRequire\.js$/ }, () => ({
      contents: 'exports.freshRequire = () => require("@napi-rs/canvas");',
    }));
  },
};

/** The two files that charts use, out of a package of 76 MB. */
export function chartFonts(): OutputFile[] {
  return Object.values(fontFiles).map((name) => ({
    path: `fonts/${name}`,
    bytes: readFileSync(`${fontPackage}/files/${name}`),
  }));
}
