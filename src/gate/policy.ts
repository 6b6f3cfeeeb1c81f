/** The `gate:` section of xiyou.yaml. False turns a check off. */
export interface Policy {
  allowUnverified?: boolean;
  /** Paths that are not checked, as in .gitignore. */
  ignore?: string[];
  /** A changed function may not grow more complex beyond this. */
  complexity?: number | false;
  /** How many more repeated lines the changed files may hold. */
  duplication?: number | false;
  /** The least share of a file's changed lines that must have run, in percent. */
  coverage?: number;
  /** The least share of faults in changed lines that the generated tests must catch, in percent. */
  mutationScore?: number;
}
