import { mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { cachePath } from "../run/cache-path.ts";
import { pathWithin, readJson, realPath, sha256, writeAtomically } from "../run/files.ts";
import type { RunRecord } from "../run/record.ts";
import { environmentOf, stampOf } from "./environment.ts";
import type { Evidence } from "./evidence.ts";
import type { Version } from "./git/versions.ts";
import type { Survey } from "./survey.ts";

interface Cache {
  found?: Evidence;
  /** `installed` are the interpreters and packages that the runs could read. */
  save(evidence: Evidence, installed: string[]): Promise<void>;
}

interface Entry {
  evidence: Evidence;
  installed: string[];
  stamp: string;
}

const mostEntries: number = 200;

/** Kept in the user's own cache folder, which neither a commit nor code in the sandbox can write. */
export async function openCache(survey: Survey): Promise<Cache> {
  const { options, repository } = survey;
  const folder = realPath(cachePath("gate"));
  const canBePlanted = pathWithin(repository.root, folder) !== undefined || options.sandbox === false;
  // What the network answers is in no key.
  if (options.cache === false || options.allowNetwork || canBePlanted) return { save: async () => {} };

  const key = await keyOf(survey);
  const path = join(folder, `${key}.json`);
  const entry = await readJson<Entry>(path).catch(() => undefined);
  const isValid = Array.isArray(entry?.installed) && entry.stamp === stampOf(entry.installed);
  return {
    found: isValid ? entry.evidence : undefined,
    async save(evidence, installed) {
      if (evidence.runs.some(mayGoFurther)) return;
      try {
        mkdirSync(folder, { recursive: true, mode: 0o700 });
        await writeAtomically(path, JSON.stringify({ evidence, installed, stamp: stampOf(installed) }), 0o600);
        const ages = readdirSync(folder).map((name) => ({ name, time: statSync(join(folder, name)).mtimeMs }));
        for (const { name } of ages.sort((a, b) => b.time - a.time).slice(mostEntries)) rmSync(join(folder, name));
      } catch {
        // A cache that cannot be written costs only time.
      }
    },
  };
}

/** With more time, or on an idle machine, the next search may reach what this one did not. */
function mayGoFurther({ status, verdicts = [] }: RunRecord): boolean {
  return (
    status === "unverified" ||
    verdicts.some(
      ({ status, doubts, gaps, differences }) =>
        status === "unverified" ||
        doubts.length > 0 ||
        gaps.some(({ scope }) => !differences.some(({ name }) => name === scope)),
    )
  );
}

/** Commits play no part, so amending or rebasing to the same content finds the same entry. */
async function keyOf(survey: Survey): Promise<string> {
  const { before, after, disk, spans, options, policy, repository } = survey;
  // Acceptances are applied afterwards, and the rest say only where things are.
  const { accept, base, staged, workDir, outputs, cache, ...settings } = options;
  const versions = [before, after, disk, ...spans.flatMap((span) => [span.before, span.after])];
  const hashes = new Map([...new Set(versions)].map((version) => [version, hashOf(version)]));
  const contents = versions.map((version) => hashes.get(version));
  const given = Object.entries(settings).filter(([, value]) => value !== undefined);
  return sha256(JSON.stringify([repository.root, contents, given.sort(), policy, await environmentOf(survey)]));
}

function hashOf(version: Version): string {
  return sha256(JSON.stringify([...version].map(([path, { kind, id }]) => `${path}\0${kind}\0${id}`).sort()));
}
