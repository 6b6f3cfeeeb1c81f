const tokens: Record<"python" | "javascript", RegExp> = {
  python: /#.*|"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^\\"\n])*"|'(?:\\.|[^\\'\n])*'|\w+|[^ \t\r]/g,
  // A template is read as code, since it may hold any.
  javascript: /\/\/.*|\/\*[\s\S]*?\*\/|"(?:\\.|[^\\"\n])*"|'(?:\\.|[^\\'\n])*'|[\w$]+|[^ \t\r]/g,
};

const joining: ReadonlySet<string> = new Set("and or not is in else as instanceof satisfies".split(" "));

/** What stands between two brackets. Each token since the last separator may be a level above the deepest bracket. */
interface Group {
  tokens: number;
  inner: number;
  deepest: number;
}

/** How deep the syntax tree may be, told from the tokens alone. It errs on the high side, at a fraction of a parse's cost. */
export function roughDepth(text: string, language: keyof typeof tokens): number {
  const outer: Group[] = [];
  let group: Group = { tokens: 0, inner: 0, deepest: 0 };
  let [previous, isNewLine, elifs] = ["", false, 0];
  const close = (): void => {
    const depth = depthOf(group);
    group = outer.pop() as Group;
    group.inner = Math.max(group.inner, depth);
  };
  for (const token of text.match(tokens[language]) ?? []) {
    if (token === "\n") isNewLine = language !== "python" || outer.length === 0;
    if (token === "\n" || isComment(token)) continue;
    const isApart = previous === "," || (previous === ";" && token !== "else") || (isNewLine && parts(previous, token));
    if (isApart) group = { tokens: 0, inner: 0, deepest: depthOf(group) };
    if (token === "elif") elifs++;
    if (token === ")" || token === "]" || token === "}") {
      if (outer.length > 0) close();
    } else group.tokens++;
    if (token === "(" || token === "[" || token === "{") {
      outer.push(group);
      group = { tokens: 0, inner: 0, deepest: 0 };
    }
    previous = token;
    isNewLine = false;
  }
  while (outer.length > 0) close();
  return depthOf(group) + 2 * elifs;
}

function depthOf({ tokens, inner, deepest }: Group): number {
  return Math.max(deepest, tokens + inner);
}

function isComment(token: string): boolean {
  return token.length > 1 && (token[0] === "#" || token[0] === "/");
}

/** Whether a line break between these two ends a statement. */
function parts(before: string, after: string): boolean {
  return /^[\w$"'`)\]}]/.test(before) && /^[\w$]/.test(after) && !joining.has(before) && !joining.has(after);
}
