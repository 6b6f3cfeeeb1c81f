import type { Skill } from "./types.ts";

/** The specification's limits. A skill that exceeds them loads, but takes no more of a prompt. */
export const mostCharacters = { name: 64, description: 1024, compatibility: 500 } as const;

/** All that a prompt holds of skills until one is picked: a line for each. */
export function indexText(skills: Skill[]): string {
  const cut = (text: string): string => [...text].slice(0, mostCharacters.description).join("");
  return skills.map(({ name, description }) => `- ${cut(name)}: ${cut(description)}`).join("\n");
}
