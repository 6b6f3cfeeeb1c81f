import { UsageError } from "../../../run/errors.ts";
import type { SyntaxFault } from "../../adapter.ts";
import type { JobContext, Sources } from "../../types.ts";
import { runScript } from "./run-script.ts";
import { pythonOf } from "./toolchain.ts";

const python2Messages: [RegExp, string][] = [
  [/call to 'print'/, "a print statement"],
  [/call to 'exec'/, "an exec statement"],
  [/leading zeros in decimal/, "an octal number without 0o"],
];

const python2Lines: [RegExp, string][] = [
  [/(^|:)\s*print\s+[^\s(=]/, "a print statement"],
  [/^\s*except\s+(\(.*\)|[\w.]+)\s*,\s*\w+\s*:/, "`except Error, name`"],
  [/^\s*raise\s+[\w.]+\s*,/, "`raise Error, message`"],
  [/^[^"'#]*<>/, "the <> operator"],
  [/^[^"'#]*`[^`]+`/, "backticks"],
  [/^[^"'#]*\b(\d+|0x[\da-f]+)L\b/i, "a long literal"],
  [/\bur["']/i, "a ur string"],
  [/^\s*def\s+\w+\s*\(([^=]*,)?\s*\(/, "a tuple parameter"],
];

/** Compiles each source on the user's interpreter, which alone knows what its version accepts. Runs none of them. */
export async function checkSyntax(context: JobContext, sources: Sources): Promise<SyntaxFault[]> {
  const { sandbox, signal, workspace } = context;
  const { executable, readPaths, version } = pythonOf(workspace);
  const stdin = JSON.stringify(sources);
  const finished = await runScript("syntax", { sandbox, executable, readPaths, flags: ["-I", "-S"], stdin, signal });
  signal?.throwIfAborted();
  if (finished.exitCode !== 0) throw new UsageError(`${executable} could not check syntax: ${finished.stderr.trim()}`);

  return (JSON.parse(finished.stdout) as SyntaxFault[]).map(({ file, line, cause }) => {
    const text = sources[file]?.split(/\r\n?|\n/)[line - 1] ?? "";
    const [, relic] =
      python2Messages.find(([pattern]) => pattern.test(cause)) ??
      python2Lines.find(([pattern]) => pattern.test(text)) ??
      [];
    return relic
      ? { file, line, cause: `this is Python 2 (${relic}), and xiyou needs Python 3` }
      : { file, line, cause: `${cause} (Python ${version.join(".")})` };
  });
}
