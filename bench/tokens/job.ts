import { readFileSync } from "node:fs";
import { join } from "node:path";

/** One function of a real module, and what a model makes of it. */
export interface Job {
  file: string;
  name: string;
  request: string;
  /** The project, by path. */
  files: Record<string, string>;
  /** The function as it is, as the first answer breaks it, and as the second mends it. */
  versions: [original: string, broken: string, sound: string];
}

const loop: string = `    for p in parts:
        name, equals, value = p.partition('=')
        if not equals:
            continue
        value = value.strip()
        if len(value) >= 2 and value[0] == value[-1] == '"':
            value = value[1:-1]
            value = value.replace('\\\\\\\\', '\\\\').replace('\\\\"', '"')
        pdict[name.strip().lower()] = value
`;

const test: string = `import unittest

from legacy_cgi import parse_header


class HeaderTest(unittest.TestCase):
    def test_parameters(self):
        self.assertEqual(parse_header('a; B="c"; d'), ("a", {"b": "c"}))
`;

export function headerJob(library: string): Job {
  const text = readFileSync(join(library, "cgi.py"), "utf8");
  const [original] = /^def parse_header\(.*?\n {4}return key, pdict\n/ms.exec(text) ?? [];
  if (!original) throw new Error(`${join(library, "cgi.py")} has no parse_header to rewrite.`);
  const sound = original.replace(/^ {4}for .*(?=^ {4}return)/ms, () => loop);
  return {
    file: "legacy_cgi.py",
    name: "parse_header",
    request: "Use str.partition in parse_header without changing its behaviour",
    files: { "legacy_cgi.py": text, "test_header.py": test, "pyproject.toml": "" },
    versions: [original, sound.replace(".lower()", ""), sound],
  };
}
