/** A fenced block, and the words before it. */
export interface Block {
  code: string;
  label: string;
}

/** The fenced blocks of a model's answer. Undefined when the last is never closed. */
export function blocksIn(answer: string, { keepEmpty = false }: { keepEmpty?: boolean } = {}): Block[] | undefined {
  const blocks: Block[] = [];
  let [fence, label] = ["", ""];
  let lines: string[] = [];
  for (const line of withoutThoughts(answer).split(/\r?\n/)) {
    const [, marks = "", info = ""] = /^\s*(`{3,}|~{3,})([^`]*)$/.exec(line) ?? [];
    if (!fence) {
      if (marks) [fence, label, lines] = [marks, `${label} ${info}`, []];
      else if (line.trim()) label = line;
    } else if (marks.startsWith(fence) && info.trim() === "") {
      const code = lines.join("\n").replace(/^\s*\n/, "");
      blocks.push({ code: code.trimEnd(), label });
      [fence, label] = ["", ""];
    } else lines.push(line);
  }
  return fence ? undefined : blocks.filter(({ code }) => keepEmpty || code !== "");
}

/** Some models reason aloud first, with drafts. */
export function withoutThoughts(answer: string): string {
  return answer.replace(/^\s*<think>.*?<\/think>/s, "");
}
