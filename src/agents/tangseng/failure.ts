import type { Ruling } from "./run.ts";

const mostCases: number = 5;
const mostCharacters: number = 1500;

/** Why a draft failed, in Markdown: what Wukong is told, and what a person finds beside the rejected attempt. */
export function describeFailure({ summary, judgement, violations }: Ruling): string {
  const { counterexamples = [], failures = [] } = judgement ?? {};
  const unexplained = failures.filter(({ id }) => !counterexamples.some(({ test }) => id.endsWith(test)));
  return [
    summary,
    ...counterexamples
      .slice(0, mostCases)
      .map(({ file, aspect, call, before, after }) =>
        indented(`In ${file}, ${aspect} differs:`, `${call}\n\noriginal:  ${before}\ncandidate: ${after}`),
      ),
    ...unexplained.slice(0, mostCases).map(({ id, message }) => indented(`${id} fails:`, message)),
    ...violations.map(({ name, violations }) => indented(`Guardrail "${name}":`, violations.join("\n"))),
  ].join("\n\n");
}

/** The least that a model needs to mend its answer: one case. */
export function smallestFailure({ summary, judgement, outcome }: Ruling): string {
  const { counterexamples = [], failures = [] } = (outcome === "rejected" && judgement) || {};
  const cases =
    counterexamples.length > 0
      ? counterexamples.map(({ call, before, after }) => `${call}\noriginal: ${before}\nyours: ${after}`)
      : failures.map(({ id, message }) => `${id} fails:\n${message}`);
  return cases.sort((a, b) => a.length - b.length)[0] ?? summary;
}

function indented(heading: string, text: string): string {
  return `${heading}\n\n${text.slice(0, mostCharacters).replace(/^(?=.)/gm, "    ")}`;
}
