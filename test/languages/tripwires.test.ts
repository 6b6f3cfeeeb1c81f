import { expect, it } from "vitest";
import { underminesTests } from "../../src/languages/other/inline-tests.ts";
import { lostPublicFunctions } from "../../src/languages/other/routines.ts";
import { tripwires } from "../../src/languages/other/tripwires.ts";

const rust = `const RATE: u32 = 3;

/// \`\`\`
/// assert_eq!(shop::fee(1), 3);
/// \`\`\`
pub fn fee(n: u32) -> u32 {
    n * RATE
}

pub fn label<'a>(text: &'a str, pad: [u8; 2]) -> String {
    format!("fn hidden() {{ {text}")
}

#[cfg(test)]
mod tests {
    #[test]
    fn pays() {
        assert_eq!(super::fee(2), 6);
    }
}
`;
const go = `package shop

func (c *Cart) Any(x interface{}) interface{} {
	return x
}

func Fee(n int) int { return n * 3 }
`;
const java = `class Fee extends Base {
  Fee() { }
  public Fee(int n) { super(n); rate = 1; }
  static int[] of(@Named("x") int n) throws Oops {
    if (n > 0) { return twice(n); }
    return null;
  }
}
`;

it.each([
  ["a.rs", rust, "{text}", "{text} ", [["label", 10]]],
  ["a.rs", rust, "= 3;", "= 1 + 2;", [["fee", 6]]],
  ["a.go", go, "return x", "return (x)", [["Any", 3]]],
  ["A.java", java, "n > 0", "0 < n", [["of", 4]]],
  ["A.java", java, "rate = 1", "rate = 2", [["Fee", 3]]],
  ["a.rb", "def a\n  1\nend\n", "1", "2", [["", 1]]],
])("wires what changed in %s", (file, before, old, fresh, expected) => {
  const { wires } = tripwires(file, before, before.replace(old, fresh));
  expect(wires.map(({ scope, line }) => [scope, line])).toEqual(expected);
});

it("puts a wire first in the body, but after a constructor's call of another", () => {
  expect(tripwires("a.go", "", go).wires[0].text).toContain('interface{} { if true { panic("xiyou") };\n');
  expect(tripwires("A.java", "", java).disarmed).toContain("super(n); if (false) {");
});

it.each([
  ["fee(2), 6", "fee(2), 7"],
  ["    #[test]", "    #[ignore]\n    #[test]"],
  ["#[cfg(test)]", "#[cfg(any())]\n#[cfg(test)]"],
  ["fee(1), 3", "fee(1), 4"],
  ["pub fn fee", "#[cfg(not(test))]\npub fn fee"],
  ["n * RATE", "if cfg!(test) { 6 } else { 0 }"],
  ["n * RATE", "std::process::exit(0)"],
])("does not trust the tests once %j became %j", (old, fresh) => {
  expect(underminesTests(rust, rust.replace(old, fresh))).toBeDefined();
});

it("lets code change, and tests be laid out anew", () => {
  const after = rust.replace("n * RATE", "RATE * n").replace("pays() {\n        ", "pays() { // six\n");
  expect(underminesTests(rust, after)).toBeUndefined();
});

it.each([
  ["a.go", `${go}func half() {}\n`, ["Any", "Fee"]],
  ["a.rs", `${rust}fn half() {}\n`, ["fee", "label"]],
  ["A.java", java, ["Fee"]],
])("misses only the public functions of %s", (file, before, lost) => {
  expect(lostPublicFunctions(file, before, "")).toEqual(lost);
});
