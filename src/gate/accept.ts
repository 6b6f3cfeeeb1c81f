import type { Named, Observation } from "./evidence.ts";
import type { Survey } from "./survey.ts";

/** A change of behaviour that someone says is intended. */
export interface Acceptance {
  name: string;
  /** The flag or the trailer, in words. */
  by: string;
}

export function acceptancesIn({ options, commits }: Pick<Survey, "options" | "commits">): Acceptance[] {
  const flags = (options.accept ?? []).map((name) => ({ name: name.trim(), by: `--accept ${name}` }));
  const trailers = commits.flatMap(({ id, message }) =>
    [...message.matchAll(/\nXiyou-Accept:(.*)/gi)]
      .flatMap(([, names = ""]) => names.split(","))
      .map((name) => ({ name: name.trim(), by: `"Xiyou-Accept: ${name.trim()}" in commit ${id.slice(0, 10)}` })),
  );
  return [...flags, ...trailers].filter(({ name }) => name !== "");
}

/** Those that together accept an observation. Empty if it stands. */
export function acceptorsOf(observation: Observation, acceptances: Acceptance[]): Acceptance[] {
  const { rule, file, scope = "", followsFrom = [] } = observation;
  const naming = (named: Named): Acceptance[] => acceptances.filter(({ name }) => names(name, named));
  const own = rule === "behaviour-changed" || rule === "test-failed" ? naming({ file, name: scope }) : [];
  const causes = followsFrom.map(naming);
  return own.length > 0 ? own : causes.every((each) => each.length > 0) ? [...new Set(causes.flat())] : [];
}

/** `Cart.total` in shop/cart.py answers to total, Cart, cart.Cart.total, shop/cart.py:total and shop/cart.py. */
export function names(given: string, { file, name }: Named): boolean {
  const path = given.replace(/^\.\//, "");
  if (path === file) return true;
  const isInFile = path.startsWith(`${file}:`);
  const dotted = (text: string): string => `.${text.replaceAll("::", ".").replace(/\[.*\]$/s, "")}.`;
  const wanted = dotted(isInFile ? path.slice(file.length).replace(/^::?/, "") : given);
  if (name === "" || wanted === "..") return false;
  if (dotted(name).includes(wanted)) return true;
  // A module's name alone would accept all of it, though a function of that name may be meant.
  const module = `.${file.replace(/(\/(__init__|index))?\.\w+$/, "").replaceAll("/", ".")}`;
  const parts = name.split(".");
  return !isInFile && parts.some((_, last) => `${module}.${parts.slice(0, last + 1).join(".")}.`.endsWith(wanted));
}
