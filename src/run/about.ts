import { readFileSync } from "node:fs";
import { asset } from "./assets.ts";

/** xiyou's own package.json. */
export function about(): { version: string; description: string } {
  return JSON.parse(readFileSync(asset("package.json"), "utf8"));
}
