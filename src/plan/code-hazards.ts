import { isSourceFile } from "../languages/layout.ts";
import { count } from "../run/words.ts";
import type { Hazard, Kind, Touched } from "./types.ts";

const signs: [string, RegExp][] = [
  [
    "uses cryptography",
    /\b(?:bcrypt|scrypt|argon2|pbkdf2\w*|hmac|jwt|jsonwebtoken|Fernet|create(?:Hmac|Cipheriv)|timingSafeEqual|compare_digest|secrets\.token_\w+)\b/,
  ],
  [
    "handles passwords or rights",
    /(?:hash|verify|check|reset)_?password|password_?hash|\bauthenticate\(|(?:has|check)_?permission|(?:verify|validate)_?(?:token|signature)\(|\bpassword(?:\.encode| ={2,3} )/i,
  ],
  [
    "builds SQL from text",
    /\b(?:SELECT\b.{1,120}\bFROM|INSERT INTO|DELETE FROM|UPDATE \w+ SET)\b.{0,200}(?:\{\w|["'] ?[+%] ?[\w(]|["']\.format\()/,
  ],
  ["runs text as code", /shell ?= ?True|\bos\.system\(|\bpickle\.loads?\(|(?<![\w.])eval\(/],
];
const guardedPath: RegExp =
  /(?:^|[/_.-])(?:auth[nz]?|authentication|authorization|oauth|security|crypto|login|passwords?|permissions?|payments?)[/_.-]/i;
const widelyUsed: number = 15;

/** The risks that the code shows, whatever the task says. */
export function codeHazards(touched: Touched[], kind: Kind, importers: number): Hazard[] {
  const sources = touched.filter(({ path }) => isSourceFile(path));
  const guarding = sources.flatMap((each) => whatItGuards(each) ?? []);
  const hazards: Hazard[] = [];
  // One risky file among many that a mere word suggested says little.
  const isTelling = sources.some(({ isGuess }) => !isGuess) || guarding.length * 2 >= sources.length;
  if (guarding[0] && isTelling) hazards.push({ type: "security", evidence: guarding[0] });

  const isInCore = sources.length > 0 && sources.every(({ path }) => /(?:^|\/)(?:core|kernel)[/.]/.test(path));
  const isWholeModule = sources.some(({ names, isGuess }) => names.length === 0 && !isGuess);
  if (kind === "refactor" && isWholeModule && importers >= (isInCore ? 3 : widelyUsed)) {
    hazards.push({ type: "core architecture", evidence: `${count(importers, "other file")} import this code` });
  }
  return hazards;
}

function whatItGuards({ path, code }: Touched): string | undefined {
  const bare = code.replace(/^[ \t]*(?:#|\/\/|\/?\*).*|"""[^"]*"""(?=\r?\n)/gm, "");
  const [sign] = signs.find(([, pattern]) => pattern.test(bare)) ?? [];
  if (sign) return `${path} ${sign}`;
  return guardedPath.test(path) ? `${path} is named as security code` : undefined;
}
