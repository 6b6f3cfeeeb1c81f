/** How a language writes the faults that are seeded into it. */
export interface Spelling {
  /** By operator, the one that a slip would put in its place. */
  swaps: Record<string, string>;
  negation: string;
  /** A statement that does nothing. */
  nothing: string;
  opposites: string[];
}

const common: Spelling["swaps"] = {
  ...bothWays({ "+": "-", "*": "/", "<<": ">>", "&": "|", "+=": "-=", "*=": "/=", "<": "<=", ">": ">=", "==": "!=" }),
  "**": "*",
  "^": "&",
};

export const spellings: Record<"python" | "javascript", Spelling> = {
  python: {
    swaps: { ...common, ...bothWays({ is: "is not", in: "not in", and: "or" }), "//": "/", "%": "//" },
    negation: "not ",
    nothing: "pass",
    opposites: ["True", "False"],
  },
  javascript: {
    swaps: { ...common, ...bothWays({ "===": "!==", "&&": "||" }), "%": "/", "??": "||", ">>>": ">>" },
    negation: "!",
    nothing: ";",
    opposites: ["true", "false"],
  },
};

function bothWays(pairs: Record<string, string>): Record<string, string> {
  return { ...pairs, ...Object.fromEntries(Object.entries(pairs).map(([one, other]) => [other, one])) };
}
