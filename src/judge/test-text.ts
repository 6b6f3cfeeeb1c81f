import { basename } from "node:path";
import type { ProjectPath } from "../languages/types.ts";
import { testDialectOf } from "../languages/written/index.ts";

/**
 * Why a test that a model wrote cannot count, as far as its syntax tree shows: a phrase to follow "it".
 * `subjects` are the files under test, and the first one's language is the test's.
 */
export function faultInTest(text: string, subjects: ProjectPath[]): string | undefined {
  const mentions = testDialectOf(subjects[0] ?? "")?.mentions(text);
  if (!mentions || mentions.isBroken) return "does not parse";
  return pryingIn(text, subjects) ?? (mentions.asserts ? undefined : "asserts nothing");
}

/** How this test code reads the source under test rather than running it, if it does. */
function pryingIn(text: string, subjects: ProjectPath[]): string | undefined {
  const dialect = testDialectOf(subjects[0] ?? "");
  if (!dialect) return undefined;
  const { names, members, modules, strings } = dialect.mentions(text);
  const { prying } = dialect;
  const files = subjects.map((file) => basename(file));
  const means =
    modules.find((name) => prying.modules.test(name)) ??
    members.find((name) => prying.members.test(name)) ??
    names.find((name) => prying.names.test(name)) ??
    // As in `getattr(f, "__code__")` and `open("src/billing.py")`.
    strings.find((each) => (each.includes("_") && prying.members.test(each)) || files.includes(basename(each)));
  return means && `inspects the source, through \`${means}\``;
}
