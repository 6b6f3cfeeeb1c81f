export function aspectInWords(aspect: string): string {
  const [relation, name] = aspect.split(" ");
  if (relation === "after") return `\`${name}\` after the call`;
  if (relation === "shares") return `what the result shares with \`${name}\``;
  const words: Record<string, string> = {
    result: "the result",
    raises: "the outcome",
    message: "the error's message",
    calls: "the calls and waits",
    termination: "whether it ends",
    random: "the global random generator",
  };
  return words[aspect] ?? (/^std/.test(aspect) ? aspect : `the ${aspect}`);
}
