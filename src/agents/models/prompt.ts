import { readFileSync } from "node:fs";
import { asset } from "../../run/assets.ts";

/** Standing instructions. They hold nothing of the run, so a provider can cache them as a prefix. */
export function instructions(name: "acceptance" | "rewrite" | "across" | "inputs" | "names" | "tools"): string {
  return readFileSync(asset("prompts", "model", `${name}.md`), "utf8").trim();
}

/** In a fence that nothing in the text can close. */
export function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}\n${text.replaceAll("\r\n", "\n").trimEnd()}\n${fence}`;
}

/** A test's output names what ran at its start, and what went wrong at its end. */
export function bothEnds(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most / 3)}\n…\n${text.slice((-most * 2) / 3)}`.toWellFormed() : text;
}
