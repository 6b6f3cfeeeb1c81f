import type { ProjectPath } from "../../languages/types.ts";

export interface Change {
  file: ProjectPath;
  before: string;
  after: string;
}

export interface Sighting {
  /** What makes two sightings the same thing, wherever they are. */
  key: string;
  line: number;
  fault: string;
}

/** What `find` sees in the candidate more often than in the original. */
export function added({ file, before, after }: Change, find: (text: string) => Sighting[]): string[] {
  const known = find(before).map(({ key }) => key);
  return find(after).flatMap(({ key, line, fault }) => {
    const index = known.indexOf(key);
    if (index === -1) return `${file}:${line}: ${fault}`;
    known.splice(index, 1);
    return [];
  });
}
