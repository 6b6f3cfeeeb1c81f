/** New code, indented like the old code that it replaces. `verbatim` are the old code's strings of several lines. */
export function indentedLike(old: string, code: string, verbatim: string[] = []): string {
  const masked = (text: string): string =>
    verbatim.reduce((sofar, each, index) => sofar.replaceAll(each, `\0${index}\0`), text);
  const [olds, lines] = [indentsOf(masked(old)), masked(code).split("\n")];
  const news = indentsOf(masked(code));
  const [base = "", own = ""] = [olds[0], news[0]];
  // A model that trims its answer strips the first line alone.
  const lostFirst = own === "" && base !== "" && news[1] === olds[1] && news.slice(1).every((each) => each >= base);
  if (lostFirst) return base + code;
  const [step, ownStep] = [stepOf(olds), stepOf(news)];
  if (own === base && (!step || !ownStep || step === ownStep)) return code;
  const moved = lines.map((line) => {
    if (line.trim() === "") return "";
    const depth = line.slice(0, line.search(/\S/)).slice(own.length);
    if (!step || !ownStep) return base + depth + line.trimStart();
    const [levels, rest] = [Math.floor(depth.length / ownStep.length), depth.length % ownStep.length];
    return base + step.repeat(levels) + " ".repeat(rest) + line.trimStart();
  });
  return verbatim.reduce((sofar, each, index) => sofar.replaceAll(`\0${index}\0`, () => each), moved.join("\n"));
}

function indentsOf(text: string): string[] {
  // The lines inside a block comment stand one space in.
  return text.match(/^[ \t]*(?=[^\s*])/gm) ?? [];
}

/** What the code most often goes in by. */
function stepOf(indents: string[]): string | undefined {
  const steps = indents.slice(1).flatMap((indent, index) => indent.slice(indents[index]?.length) || []);
  const times = (step: string): number => steps.filter((each) => each === step).length;
  return [...new Set(steps)].sort((a, b) => times(b) - times(a) || a.length - b.length)[0];
}
