import { lstat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { isSecretFile } from "../../../sandbox/secrets.ts";
import { filesUnder, pathWithin, realPath } from "../../run/files.ts";
import { type Agent, Refusal } from "../agent.ts";
import { type Places, refusalOf } from "../permissions.ts";

const named: Exclude<keyof Places, "skill">[] = ["state", "work", "scratch", "original"];

/** The real path of one that a model wrote: from the project's root, or from a place such as `{work}/`. */
export function locate({ stage: { places } }: Agent, path: string): string {
  const place = named.find((name) => path.startsWith(`{${name}}`));
  const [top = "", rest] = place ? [places[place][0], `./${path.slice(place.length + 2)}`] : [places.original[0], path];
  return realPath(resolve(top, rest));
}

/** As a model is to write it. Undefined outside the run's own folders. */
export function spell({ stage: { places } }: Agent, path: string): string | undefined {
  const ways = named.flatMap((place) => {
    const way = places[place][0] === undefined ? undefined : pathWithin(places[place][0], path);
    return way === undefined ? [] : { place, way };
  });
  // Places nest, and the innermost names the path.
  const [nearest] = ways.sort((a, b) => a.way.length - b.way.length);
  return nearest && (nearest.place === "original" ? nearest.way || "." : join(`{${nearest.place}}`, nearest.way));
}

export function refuseSecret(agent: Agent, path: string): void {
  if (isSecretFile(spell(agent, path) ?? path)) refuse(agent, "Files that hold secrets are never shown to a model.");
}

export function refuse({ stage, role, stack }: Agent, reason: string): never {
  stage.events.emit({ type: "refusal", role: role.name, stack, reason });
  throw new Refusal(reason);
}

/** The plain files at or under a path that the role may read, less secrets. */
export async function readableUnder(agent: Agent, path: string): Promise<string[]> {
  if (spell(agent, path) === undefined) refuse(agent, "Only the project, {work} and {scratch} can be listed.");
  const found: string[] = [];
  for (const target of await filesUnder(path)) {
    const access = { kind: "read", target } as const;
    // The role's own matrix first, so that files it never asked for are not logged as refusals.
    if (refusalOf(access, [agent.role], agent.stage.places) || isSecretFile(spell(agent, target) ?? target)) continue;
    if (!agent.refusal(access) && (await lstat(target)).isFile()) found.push(target);
  }
  return found;
}
