import { reachable, type Slot } from "../slots.ts";
import { fitOf, GUESSES, type Guess } from "./uses.ts";

/** Uses that every type allows, or that are only a hunch. */
const SAYS_LITTLE = /^(named|hashable|truth|contains text|no arrays)/;
const GUESS_NAMES = Object.keys(GUESSES) as Guess[];

/** The types that fit a slot's uses, best first, each with its likelihood next to the best. */
export function rank(slot: Slot, lookInside = true): [Guess, number][] {
  const inside = lookInside ? fitOfParts(slot) : {};
  const uses = [...slot.kin.uses];
  const scored = GUESS_NAMES.map((guess): [Guess, number] => {
    let score = GUESSES[guess] * (inside[guess] ?? 1);
    for (const [use, weight] of uses) score *= fitOf(use, guess) ** weight;
    return [guess, score];
  }).sort((one, other) => other[1] - one[1]);
  const best = scored[0]?.[1] || 1;
  return scored.map(([guess, score]) => [guess, score / best]);
}

export function bestGuess(slot: Slot, lookInside = true): Guess {
  return rank(slot, lookInside)[0]?.[0] ?? "text";
}

export function hasEvidence(slot: Slot | undefined): boolean {
  return slot !== undefined && [...slot.kin.uses.keys()].some((use) => !SAYS_LITTLE.test(use));
}

/** What the original itself asks of a slot, less hunches. */
export function demandsOfOriginal(slot: Slot): string[] {
  return [...slot.kin.originalUses].filter((use) => !SAYS_LITTLE.test(use));
}

/**
 * `xs[i]`, `for x in xs` and `x in xs` speak of the same items in a list, and of different ones in a dict.
 * Once it is clear which a slot is, those parts can be joined.
 */
export function joinContainerParts(roots: Slot[]): void {
  for (const slot of reachable(roots)) {
    const { parts } = slot;
    if (!["item", "key", "value", "member"].some((label) => parts.has(label))) continue;
    const guess = bestGuess(slot);
    if (guess === "map") {
      slot.part("key").unify(parts.get("item")).unify(parts.get("member"));
    } else if (guess === "list" || guess === "set" || (guess === "tuple" && parts.has("item"))) {
      const item = slot.part("item").unify(parts.get("value")).unify(parts.get("member"));
      for (const [label, part] of [...parts]) if (guess === "list" && label.startsWith("#")) item.unify(part);
      parts.get("key")?.use("whole");
    } else if (guess === "text" || guess === "bytes" || guess === "file") {
      for (const [label, part] of [...parts]) if (/^(item|value|member|#.*)$/.test(label)) shareText(part, slot);
    }
  }
}

function shareText(part: Slot, whole: Slot): void {
  for (const { atom, kind } of part.kin.constants.values()) {
    if (kind === "text" || kind === "bytes") whole.kin.fragments.add(String(atom));
  }
  for (const fragment of part.kin.fragments) whole.kin.fragments.add(fragment);
}

function fitOfParts(slot: Slot): Partial<Record<Guess, number>> {
  const { parts } = slot;
  const fit: Partial<Record<Guess, number>> = {};
  const key = parts.get("key");
  if (key && (key.root === parts.get("item")?.root || key.root === parts.get("member")?.root)) fit.map = 100;
  else if (key && (hasEvidence(key) || key.kin.uses.has("named int")))
    fit.map = bestGuess(key, false) === "int" ? 0.1 : 20;
  const inner = [...parts].filter(([label]) => /^(item|value|#.*)$/.test(label)).map(([, part]) => part);
  if (inner.length)
    fit.text = fit.bytes =
      Math.min(...inner.map(fitAsCharacter)) === 1
        ? Math.max(...inner.map(fitAsCharacter))
        : Math.min(...inner.map(fitAsCharacter));
  if (inner.some((part) => hasEvidence(part) && bestGuess(part, false) === "int")) fit.bytes = 1;
  return fit;
}

/** Whether what comes out of a slot looks like one character. */
function fitAsCharacter(part: Slot): number {
  if (part.parts.size > 0 && [...part.parts.keys()].some((label) => !label.startsWith("."))) return 0.02;
  if (!hasEvidence(part)) return 1;
  if (bestGuess(part, false) !== "text" || part.kin.uses.has("slice")) return 0.02;
  const texts = [...part.kin.constants.values()].filter(({ kind, atom }) => kind === "text" && atom !== "");
  const isSingle = texts.length > 0 && texts.every(({ atom }) => String(atom).length === 1);
  const isTested = [...part.kin.uses.keys()].some((use) => /^calls is(digit|alpha|alnum|upper|lower|space)$/.test(use));
  return isSingle || isTested || part.marks.has("character") ? 40 : 0.2;
}
