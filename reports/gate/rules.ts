import type { FindingRule } from "../../src/gate/types.ts";

interface RuleText {
  title: string;
  meaning: string;
  remedy: string;
}

export const rules: Record<FindingRule, RuleText> = {
  "behaviour-changed": {
    title: "Behaviour changed",
    meaning: "One call has different outcomes at the base and after the change.",
    remedy: "Restore the old behaviour. If the change is intended, accept it by name with --accept.",
  },
  "test-failed": {
    title: "Test failed",
    meaning: "A test from the base passes there and fails after the change.",
    remedy: "Make the test pass as it is at the base. If the change is intended, accept it by name with --accept.",
  },
  unverified: {
    title: "Not verified",
    meaning: "Changed code did not run, so its behaviour may have changed.",
    remedy: "Add a test that reaches the code to the base first, or review the code by hand.",
  },
  complexity: {
    title: "Complexity rose",
    meaning: "Changed code is more complex than the policy allows.",
    remedy: "Simplify the function, or split it.",
  },
  duplication: {
    title: "Duplication rose",
    meaning: "Changed code repeats itself more than the policy allows.",
    remedy: "Move the repeated lines into one function.",
  },
  coverage: {
    title: "Too few changed lines ran",
    meaning: "The share of changed lines that ran is below the policy's threshold.",
    remedy: "Add tests that reach the changed lines.",
  },
  "mutation-score": {
    title: "Too few seeded faults caught",
    meaning: "The tests caught a smaller share of seeded faults than the policy asks for.",
    remedy: "Add tests that check what the changed code returns.",
  },
  "test-edited": {
    title: "Test edited",
    meaning: "The change edits a test. The gate ran the test as it is at the base.",
    remedy: "Check that the edit does not weaken the test.",
  },
  "test-skipped": {
    title: "Test skipped",
    meaning: "The change skips a test. The gate ran the test as it is at the base.",
    remedy: "Check that the test is no longer needed.",
  },
  "test-deleted": {
    title: "Test deleted",
    meaning: "The change deletes a test. The gate ran the test as it is at the base.",
    remedy: "Check that the test is no longer needed.",
  },
  "policy-edited": {
    title: "Policy edited",
    meaning: "The change edits the gate's settings. The gate used those of the base.",
    remedy: "Review the new settings, which apply once they are merged.",
  },
};
