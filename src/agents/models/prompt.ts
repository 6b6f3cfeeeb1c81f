import type { Finished } from "../../../sandbox/types.ts";
import { promptText } from "../../run/assets.ts";
import { fenceFor } from "../../run/words.ts";

/** Standing instructions. They hold nothing of the run, so a provider can cache them as a prefix. */
export function instructions(name: "acceptance" | "rewrite" | "across" | "inputs" | "names" | "tools"): string {
  return promptText(`model/${name}`);
}

export function fenced(text: string): string {
  const fence = fenceFor(text);
  return `${fence}\n${text.replaceAll("\r\n", "\n").trimEnd()}\n${fence}`;
}

/** A test's output names what ran at its start, and what went wrong at its end. */
export function bothEnds(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most / 3)}\n…\n${text.slice((-most * 2) / 3)}`.toWellFormed() : text;
}

export function bullets(items: string[]): string {
  return items.map((item) => `- ${item}`).join("\n");
}

/** What a model is told of a program that it ran. */
export function outcomeText({ exitCode, stoppedBy, stdout, stderr }: Finished): string {
  return `${stoppedBy ? `Stopped (${stoppedBy}).` : `Exit code ${exitCode}.`}\n${stdout}${stderr}`;
}
