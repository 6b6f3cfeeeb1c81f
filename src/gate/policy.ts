/** The `gate:` section of xiyou.yaml. */
export interface Policy {
  allowUnverified: boolean;
  /** Globs of paths that are not checked. */
  ignore: string[];
  /** A changed function may not grow more complex beyond this. False turns the check off. */
  complexity: number | false;
  /** How many more repeated lines the changed files may hold. False turns the check off. */
  duplication: number | false;
  /** The least share of changed lines that must have run, in percent. */
  coverage?: number;
  /** The least share of faults in changed lines that the generated tests must catch, in percent. */
  mutationScore?: number;
}

export function policyFrom(given: Partial<Policy> = {}): Policy {
  const { allowUnverified = false, ignore = [], complexity = 15, duplication = 0, coverage, mutationScore } = given;
  return { allowUnverified, ignore, complexity, duplication, coverage, mutationScore };
}
