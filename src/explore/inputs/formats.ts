import type { Random } from "./random.ts";

type Maker = (random: Random, word: () => string) => string;

const two = (value: number): string => String(value).padStart(2, "0");
const octet = (random: Random): number => random.pick([0, 0, 0, 1, 10, 127, 128, 192, 255, random.between(0, 255)]);
const isoDate: Maker = (random) =>
  `${random.pick([2023, 2024, 2024, 1999])}-${two(random.between(1, 12))}-${two(random.pick([1, 9, 15, 28, 29, 30, 31]))}`;
const clock: Maker = (random) =>
  random.times(random.between(2, 3), (index) => two(random.pick([0, 5, 12, 23, index ? 59 : 9]))).join(":");
const path: Maker = (random, word) =>
  random.pick(["", "", "", "/", "./", "../"]) +
  random.times(random.between(1, 3), word).join("/") +
  random.pick(["", ".txt", ".tar.gz", ".PNG", "/", "."]);

/** Text in forms that programs are commonly given, each with the names that suggest it. */
export const FORMATS: [suggestedBy: RegExp, make: Maker][] = [
  [
    /mail/i,
    (random, word) =>
      `${word()}${random.pick(["", "", "+tag", ".b"])}@${random.pick(["example.com", "Example.ORG", "a.b.co", "host"])}`,
  ],
  [
    /url|uri|link|href/i,
    (random, word) =>
      `${random.pick(["http", "https"])}://example.com${random.pick(["", ":8080"])}/${word()}${random.pick(["", "/", "?a=1", "?a=1&b=&a=x%20y", "#top"])}`,
  ],
  [/path|file|dir|folder/i, path],
  [/date|day|when|_at$|%Y|%d/, isoDate],
  [
    /time|stamp|%H/,
    (random, word) =>
      random.pick([
        clock(random, word),
        `${isoDate(random, word)}${random.pick(["T", " "])}${clock(random, word)}${random.pick(["", "", "Z", "+02:00"])}`,
      ]),
  ],
  [
    /version|release/i,
    (random) =>
      random.times(random.between(1, 4), () => random.pick([0, 1, 2, 9, 10])).join(".") +
      random.pick(["", "", "", "-rc1", "b2"]),
  ],
  [
    /ip|addr|host|net/i,
    (random) => {
      const prefix = random.pick([0, 8, 16, 24, 24, 30, 31, 32]);
      const octets = random.times(4, (index) => (index * 8 < prefix ? octet(random) : 0));
      return random.chance(0.5) ? `${octets.join(".")}/${prefix}` : random.times(4, () => octet(random)).join(".");
    },
  ],
  [
    /ip|addr|net/i,
    (random) =>
      random.pick(["::", "::1", "2001:db8::", "fe80::1", "::ffff:1.2.3.4", "1:2:3:4:5:6:7:8", "ff00::"]) +
      random.pick(["", "", "/0", "/32", "/64", "/127", "/128"]),
  ],
  [
    /phone|card|account|digits|isbn/i,
    (random) =>
      random
        .times(
          random.pick([4, 7, 10, 11, 13, 16]),
          () => random.between(0, 9) + random.pick(["", "", "", "", " ", "-"]),
        )
        .join(""),
  ],
  [
    /colou?r|hex/i,
    (random) =>
      random.pick(["#", "#", "", "0x"]) +
      random.times(random.pick([3, 6]), () => random.pick("0123456789abcdefABCDEF")).join(""),
  ],
  [
    /name|title|author/i,
    (random) =>
      random.pick([
        "Ada Lovelace",
        "jean-luc o'neil",
        "MCDONALD",
        "van der Berg",
        "snake_case_name",
        "camelCaseName",
        "HTTPServer2",
      ]),
  ],
  [
    /html|xml|markup|tag/i,
    (random, word) =>
      `<${random.pick(["p", "b", 'a href="x"'])}>${word()}${random.pick(["", " &amp; ", "&amp;lt;", "<br/>"])}${word()}</p>`,
  ],
  [
    /json|payload|body/i,
    (random, word) =>
      JSON.stringify(
        random.pick([{ [word()]: word() }, { [word()]: random.between(0, 9), [word()]: [1, null] }, [word()], {}, 1]),
      ),
  ],
];
