import { expect, it } from "vitest";
import { faultInTest } from "../../src/judge/test-text.ts";

it.for([
  ["m.py", "assert m.f(1) == 2  # not inspect.getsource", undefined],
  ["m.py", "with pytest.raises(KeyError):\n    m.f(re.compile('x'))", undefined],
  ["m.py", "m.f(1)\nassert 1 == 1", /asserts nothing/],
  ["m.py", "m.f(1)\n'assert x'", /asserts nothing/],
  ["m.py", "def (", /does not parse/],
  ["m.py", "from dis import Bytecode as b\nassert b(m.f)", /source.*dis/],
  ["m.py", "assert getattr(m.f, '__code__')", /source.*__code__/],
  ["m.py", "assert open(m.__file__).read()", /source.*__file__/],
  ["m.py", "assert open('src/m.py').read()", /source.*m\.py/],
  ["m.ts", 'import { f } from "./m.ts";\nexpect(f(1).toString()).toBe("2");', undefined],
  ["m.ts", "f(1);\nexpect(true).toBe(true);", /asserts nothing/],
  ["m.ts", 'import { f } from "./m.ts";\nassert.ok(f.toString());', /source/],
  ["m.ts", 'const m = require("./m.ts");\nassert.ok(String(m.f));', /source/],
  ["m.ts", 'assert.ok(readFileSync("src/m.ts"));', /source.*m\.ts/],
  ["m.ts", "expect(failure().stack);", /source.*stack/],
] as const)("in a test of %s, finds in %j: %s", ([file, text, fault]) => {
  expect(faultInTest(text, [file])).toEqual(fault && expect.stringMatching(fault));
});
