import type { StepInput } from "../../skills/types.ts";
import { artifactOf, type Language } from "../artifacts.ts";
import { dangling, idsOf } from "./faults.ts";

export function checkRequirements({ inputs, artifacts }: StepInput): string[] {
  const { requirements, questions, language } = artifactOf(artifacts, "requirements");
  const documents = inputs.map(({ text }) => wording(text));
  const isQuoted = (quote: string): boolean => quote !== "" && documents.some((document) => document.includes(quote));
  const written = languageOf(inputs.map(({ text }) => text).join("\n"));
  return [
    ...requirements
      .filter(({ quote }) => !isQuoted(wording(quote)))
      .map(({ id, quote }) => `The quote of ${id} is not in the document: "${quote}".`),
    ...dangling(questions, (each) => each.requirements, "requirement", idsOf(requirements)),
    ...(written && written !== language
      ? [`The document's language is ${written}, not ${language}: write in that language.`]
      : []),
  ];
}

/** Line breaks, Markdown's marks and the style of quotation marks are no part of a quote. */
function wording(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s*_`|#>\\"'‘’“”]/g, "");
}

/** Undefined for a mix, where either language will do. */
function languageOf(text: string): Language | undefined {
  const characters = text.match(/\p{Script=Han}/gu)?.length ?? 0;
  const words = text.match(/[a-z]+/gi)?.length ?? 0;
  if (characters > 2 * words) return "zh";
  return words > 10 * characters ? "en" : undefined;
}
