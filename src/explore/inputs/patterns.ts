import type { Pattern } from "../../languages/probing/inputs.ts";
import type { Random } from "./random.ts";

const PLAIN = "abcxyzABZ0123579";
const ALPHABET: string[] = [
  ...Array.from({ length: 95 }, (_, index) => String.fromCharCode(32 + index)),
  ..."\t\n\r\0\x0b\x1b\x7fé٣中",
];
const AWKWARD = '\n\t "\\é٣_-';

interface Members {
  test: RegExp;
  plain: string[];
  awkward: string[];
  all: string[];
}

const classes = new Map<string, Members>();

/** Text that a pattern matches. Where it allows a run of almost anything, `filler` offers the module's own words. */
export function matching(pattern: Pattern, random: Random, filler: () => string): string {
  const groups = new Map<number, string>();
  const make = (part: Pattern): string => {
    switch (part[0]) {
      case "text":
        return part[1];
      case "class": {
        const { plain, awkward, all } = membersOf(part[1]);
        const members = random.chance(0.75) ? plain : random.chance(0.4) ? awkward : all;
        return random.pick(members.length > 0 ? members : all) ?? "";
      }
      case "all":
        return part[1].map(make).join("");
      case "any":
        return make(random.pick(part[1]));
      case "group": {
        const text = make(part[2]);
        groups.set(part[1], text);
        return text;
      }
      case "again":
        return groups.get(part[1]) ?? "";
      case "repeat":
        return repeat(part[1], part[2], part[3]);
    }
  };
  const repeat = (least: number, most: number, inner: Pattern): string => {
    const only = inner[0] === "all" && inner[1].length === 1 ? inner[1][0] : inner;
    if (only?.[0] === "class" && most > 8 && random.chance(0.5)) {
      const { test } = membersOf(only[1]);
      const allowed = [...filler()].filter((character) => test.test(character));
      if (allowed.length >= least && allowed.length <= most) return allowed.join("");
    }
    const count = most < 70 && random.chance(0.15) ? most : least + random.pick([0, 0, 1, 1, 2, 3]);
    return random.times(Math.min(count, most, 200), () => make(inner)).join("");
  };
  return make(pattern);
}

function membersOf(source: string): Members {
  const known = classes.get(source);
  if (known) return known;
  const test = new RegExp(source, "u");
  const named = [...source.matchAll(/\\u\{(\w+)\}/g)].map((match) =>
    String.fromCodePoint(Number.parseInt(match[1] ?? "", 16)),
  );
  const all = [...ALPHABET, ...named].filter((character) => test.test(character));
  const members = {
    test,
    all,
    awkward: all.filter((character) => AWKWARD.includes(character)),
    plain: source === "[\\s]" ? [" "] : all.filter((character) => PLAIN.includes(character)),
  };
  classes.set(source, members);
  return members;
}
