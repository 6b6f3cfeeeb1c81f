export { nodeReadPaths } from "./resolve/read-paths.ts";

export function isJavaScript(file: string): boolean {
  return /\.([cm]?[jt]s|[jt]sx)$/.test(file) && !/\.d\.[cm]?ts$/.test(file);
}

/** Unlike any name that a project's own runner picks up. */
export const SUITE_ENDING: string = ".behaviour.cjs";

export function suiteName(file: string): string {
  return file.replaceAll("/", "__") + SUITE_ENDING;
}
