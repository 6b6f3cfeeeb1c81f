import { changes } from "../../languages/syntax/data-flow.ts";
import { fullEnd, headerComments, standsAlone } from "../../languages/syntax/passage.ts";
import type { Expression } from "../../languages/syntax/tree.ts";
import { builtinCalled } from "../../languages/syntax/values.ts";
import { commentsIn, contains, only, siblings, textOf } from "../../languages/syntax/walk.ts";
import type { PythonRule, PythonSite } from "../rule.ts";
import { importedModule } from "./constants.ts";
import { assigned, localOf } from "./shapes.ts";

/** What these return is its own manager, and only closes on exit. A tar file, for one, does something else. */
const OPENERS: ReadonlySet<string> = new Set(
  `io.open io.StringIO io.BytesIO os.fdopen os.scandir gzip.open bz2.open lzma.open tokenize.open zipfile.ZipFile
  socket.socket socket.create_connection tempfile.TemporaryFile`.split(/\s+/),
);

export const closeToWith: PythonRule = {
  name: "close-to-with",
  family: "patterns",
  summary: "A file that is closed in `finally` is opened by `with`.",
  example: {
    before: `def show(path):
    file = open(path)
    try:
        for line in file:
            if line.strip():
                print(line)
    finally:
        file.close()
`,
    after: `def show(path):
    with open(path) as file:
        for line in file:
            if line.strip():
                print(line)
`,
  },
  propose(node, site) {
    if (node.kind !== "try" || node.handlers.length > 0 || !node.cleanup) return;
    const { source, print } = site;
    const opening = siblings(node).before.at(-1);
    const given = assigned(opening);
    const file = localOf(given?.target, site);
    if (!opening || !given || !file || !opensFile(given.value, site) || !standsAlone(source, opening)) return;
    const closing = only(node.cleanup.statements);
    if (!closing || textOf(source, closing) !== `${file.name}.close()`) return;
    // `finally` would close the new value, and `with` the first.
    if (file.references.some((name) => changes(name) && contains(node, name))) return;
    const comments = [
      ...commentsIn(source, { start: opening.start, end: node.start }),
      ...headerComments(source, node.body),
      ...commentsIn(source, { start: fullEnd(source, node.body), end: fullEnd(source, node) }),
    ];
    const resource = textOf(source, given.value);
    if (comments.length > 0 || source.verbatim.some((string) => contains(opening, string))) return;
    return {
      why: `\`with\` closes \`${file.name}\` on every path, as the \`finally\` did.`,
      edits: [print.replace(opening, node, print.using(resource, file.name, print.contents(node.body)))],
    };
  },
};

function opensFile(value: Expression, site: PythonSite): boolean {
  if (value.kind !== "call") return false;
  const { callee } = value;
  if (callee.kind !== "member") return builtinCalled(value, site.scopes) === "open";
  return OPENERS.has(`${importedModule(callee.object, site)}.${callee.name}`);
}
