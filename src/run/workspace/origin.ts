/** By the root of a task's private copy, the project that it stands for. */
export const origins: Map<string, string> = new Map();

/** Where a project's environment, packages and skills are: no copy holds them. */
export function originOf(root: string): string {
  return origins.get(root) ?? root;
}
