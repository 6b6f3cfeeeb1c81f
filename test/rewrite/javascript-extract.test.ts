import { runInNewContext } from "node:vm";
import { describe, expect, it } from "vitest";
import { resolveScopes } from "../../src/languages/syntax/scopes.ts";
import { findAll, textOf } from "../../src/languages/syntax/walk.ts";
import { languageOf } from "../../src/languages/syntax-of.ts";
import { cutOf } from "../../src/rewrite/extract/cut.ts";
import { extraction } from "../../src/rewrite/extract/write.ts";
import { applyEdits, rewrite } from "../../src/rewrite/index.ts";
import { mergeDuplicates } from "../../src/rewrite/rules/merge-duplicates.ts";
import { python as code, isOffered, rewritten } from "./expectations.ts";

/** Moves the statements between the two marker comments, whatever the planner would think of it. */
function extracted(marked, { placement, file = "a.js" } = {}) {
  const language = languageOf(file);
  const start = marked.indexOf("/*<*/");
  const end = marked.replace("/*<*/", "").indexOf("/*>*/");
  const source = language.parse(marked.replace(/\/\*[<>]\*\//g, ""));
  expect(source.errors).toEqual([]);
  const scopes = resolveScopes(source, language.scopeRules);
  const site = {
    language,
    source,
    scopes,
    print: language.printer(source, scopes),
    file: { source, scopes },
    prefix: "",
  };
  const block = findAll(source.root, "block").find(({ statements }) => statements.some((each) => each.start === start));
  const statements = block.statements.filter((each) => each.start >= start && each.end <= end);
  expect(textOf(source, { start, end: statements.at(-1).end })).toBe(source.text.slice(start, end));
  const cut = cutOf(statements, site, placement);
  return cut && applyEdits(source.text, extraction(cut, `${cut.seat.member?.mark ?? ""}part`, start, site));
}

const inFunction = (body, head = "function f(a, b)") => `${head} {\n${body.replace(/^/gm, "  ")}\n}\n`;

function behaviour(text) {
  const calls = [
    [0, 1],
    [1, 0],
    [2, [1, 2]],
    [3, 3],
  ].map(
    (args) => `(() => { try { return f.apply({ n: 5 }, ${JSON.stringify(args)}); } catch (e) { return e.name; } })()`,
  );
  return runInNewContext(
    `${text}\n;JSON.stringify([${calls}, Object.keys(globalThis).filter((key) => key !== "part")])`,
  );
}

describe("a cut keeps what the code does", () => {
  it.each([
    ["a var that is declared above", "var x, t;\n/*<*/t = a + 1;\nif (t > 1) x = t;/*>*/\nreturn x;"],
    ["a var that is declared inside", "/*<*/if (a) {\n  var x = 1;\n}/*>*/\nreturn x;"],
    ["a var that is only set again later", "/*<*/var x = a;\nb = x;/*>*/\nx = 2;\nreturn [x, b];"],
    ["a let that is set again later", "/*<*/let x = a;\nif (b) x++;/*>*/\nx *= 2;\nreturn x;"],
    [
      "a value carried between turns",
      "var out = [];\nfor (var i = 0; i < 3; i++) {\n  /*<*/if (i === a) {\n    var last = i;\n  }\n  out.push(last);/*>*/\n}\nreturn out;",
    ],
    ["two results", "let x = 0;\n/*<*/const y = a + 1;\nif (b) x = y;/*>*/\nreturn [x, y];"],
    ["this", "let x;\n/*<*/x = a ? [1].map(() => this.n) : 0;/*>*/\nreturn x;"],
    ["strict mode", '"use strict";\nconst o = Object.freeze({});\n/*<*/if (a) o.x = 1;/*>*/\nreturn 1;'],
    [
      "a break that ends a switch",
      "let x = 0;\nswitch (a) {\n  case 1:\n  case 2:\n    /*<*/if (!b) break;\n    String(b);/*>*/\n  default:\n    x++;\n}\nreturn x;",
    ],
    [
      "a case that runs on",
      "var x = 0;\nswitch (a) {\n  case 1:\n    /*<*/if (!b) x = 5;/*>*/\n  case 2:\n    return x;\n}",
    ],
    [
      "a labelled continue",
      "const out = [];\nrows: for (let i = 0; i < 3; i++) {\n  for (let j = 0; j < 3; j++) {\n    /*<*/if (j === a) continue rows;\n    out.push(j);/*>*/\n  }\n  out.push(9);\n}\nreturn out;",
    ],
    [
      "a counter that only the loop's step reads",
      "var n = 0;\nfor (var i = 0; n < 9; n += i) {\n  /*<*/if (a) i = 3;\n  else i = 4;/*>*/\n}\nreturn n;",
    ],
    ["an early null", "/*<*/if (a === 1) return null;\nif (a === 2) return 'two';/*>*/\nreturn b;"],
    [
      "the same early call twice",
      "/*<*/if (a === 1) return String(b);\nif (a === 2) return String(b);/*>*/\nreturn 0;",
    ],
    ["a function that its variable names", "/*<*/String(a);\nconst get = () => 1;/*>*/\nreturn get.name;"],
    [
      "a static method that a subclass inherits",
      "class A {\n  #n;\n  static m() {\n    /*<*/if (this.k) this.k++;/*>*/\n  }\n}\nclass B extends A {}\nreturn B.m();",
    ],
    [
      "an inherited method of the new one's name",
      "class A {\n  _part() {\n    return 1;\n  }\n}\nclass B extends A {\n  m() {\n    /*<*/if (this.k) this.k++;/*>*/\n  }\n}\nreturn new B()._part();",
    ],
    ["an assignment behind ??", "var x = 1;\n/*<*/a ?? (x = 2);/*>*/\nreturn x;"],
  ])("%s", (_, body) => {
    const text = inFunction(body);
    expect(behaviour(extracted(text))).toBe(behaviour(text));
  });
});

describe("no cut beside the function", () => {
  it.each([
    ["arguments", "/*<*/b = arguments.length;/*>*/\nreturn b;"],
    ["a parameter that arguments follows", "/*<*/a = 5;/*>*/\nreturn arguments[0];"],
    ["a variable that a closure sets", "let n = 0;\nconst bump = () => n++;\n/*<*/bump();\nb = n;/*>*/\nreturn b;"],
    [
      "a closure over a variable that is set later",
      "let n = 0;\n/*<*/const get = () => n;/*>*/\nn = 1;\nreturn get();",
    ],
    [
      "closures that share one var",
      "const fs = [];\nwhile (a--) {\n  /*<*/var n = a;\n  fs.push(() => n);/*>*/\n}\nreturn fs;",
    ],
    ["a directive", '/*<*/"use strict";\nif (a) b();/*>*/\nreturn this;'],
    ["a React hook", "/*<*/const [n] = useState(a);/*>*/\nreturn n;"],
    [
      "this before super()",
      "class B extends a {\n  constructor() {\n    /*<*/b.get = () => this.n;/*>*/\n    super();\n  }\n}",
    ],
    ["a parameter that is set through arguments", "const all = arguments;\n/*<*/all[0] = 3;\nb(a);/*>*/"],
    ["a const that throws when it is set", "const c = 1;\n/*<*/if (a) c = 2;/*>*/"],
    ["a var named like the error", "/*<*/try {\n  a();\n} catch (e) {\n  var e = 5;\n}/*>*/\nreturn e;"],
    ["a let that is used too early", "/*<*/if (a) b(z);/*>*/\nlet z = 1;"],
    ["a hoisted function", "g();\n/*<*/function g() {}/*>*/"],
    ["a variable that the handler reads", "let x;\ntry {\n  /*<*/x = 1;\n  b();/*>*/\n} catch {\n  return x;\n}"],
    ["an await with code after it", "/*<*/if (a) await b;/*>*/\nthis.n++;", "async function f(a, b)"],
  ])("%s", (_, body, head) => expect(extracted(inFunction(body, head))).toBeUndefined());
});

it("shares variables with a nested function where they cannot be handed over", () => {
  const text = inFunction(
    "var x = 0, y = 0, z = 0;\nconst sum = () => x + y + z;\n/*<*/if (a) x = y = z = 2;/*>*/\nreturn sum();",
  );
  const result = extracted(text, { placement: "nested" });
  expect(result).toContain("  return sum();\n\n  function part() {");
  expect(behaviour(result)).toBe(behaviour(text));
});

it("stays inside a wrapper, and where the outer variables are", () => {
  const text = "(function () {\n  var f = function (a) {\n    /*<*/if (a) a.x = 1;/*>*/\n  };\n})();\n";
  expect(extracted(text)).toContain("  };\n\n  function part(a) {");
  const inner = inFunction("a.forEach(function (row) {\n  /*<*/if (row) b.push(row);/*>*/\n});");
  expect(extracted(inner)).toContain("  });\n\n  function part(row) {");
});

it.each([
  ["a.js", "", "  _part(a) {"],
  ["a.js", "  #n = 1;\n", "  #part(a) {"],
  ["a.ts", "", "  private part(a) {"],
])("makes a method of code that uses this, in %s", (file, field, head) => {
  expect(extracted(`class C {\n${field}  m(a) {\n    /*<*/if (a) this.x = 1;/*>*/\n  }\n}\n`, { file })).toContain(
    head,
  );
});

it("splits a function inside a UMD wrapper, in the file's style", async () => {
  const { text, steps } = await rewritten(
    code`
      ;(function (root, factory) {
      	root.settle = factory()
      })(this, function () {
      	return function settle(orders, ledger) {
      		for (const order of orders) {
      			ledger.open(order)

      			// Compute the discount.
      			let discount
      			if (order.coupon) {
      				discount = order.total > 100 ? 20 : 10
      			} else if (order.isFirst) {
      				discount = order.total > 100 ? 15 : 5
      			} else {
      				discount = order.total > 500 ? 5 : 0
      			}

      			for (const line of order.lines) ledger.post(line, discount)
      			ledger.close(order)
      		}
      	}
      })
    `,
    { rules: ["extract-function"], file: "a.js" },
  );
  expect(steps.map(({ scope }) => scope)).toEqual(["settle"]);
  expect(text).toContain("\t\t\tconst discount = computeDiscount(order)\n");
  expect(text).toContain("function () {\n\tfunction computeDiscount(order) {\n");
});

it("reaches a function that --only picks inside a wrapper", async () => {
  const body =
    "(xs) {\n    for (const x of xs) {\n      if (x) {\n        if (x.ok) {\n          x.run();\n        }\n      }\n    }\n  }\n";
  const text = `(function () {\n  function evens${body}  function odds${body}})();\n`;
  const { steps } = await rewrite({ file: "a.js", text, rules: ["merge-nested-ifs"], excluded: [], only: ["evens"] });
  expect(steps.map(({ scope }) => scope)).toEqual(["evens"]);
});

it.each([
  ["page.evaluate(FUNCTION);", false],
  ["const work = FUNCTION;\nnew Worker(work.toString(), { eval: true });", false],
  ["const work = FUNCTION;\nrun('(' + work + ')()');", false],
  ["const work = FUNCTION;\nrun(work);", true],
])("leaves a function alone if its text is taken: %s", async (use, isChanged) => {
  const text = use.replace("FUNCTION", "function (a) {\n  if (a) {\n    if (a.ok) {\n      a.run();\n    }\n  }\n}");
  const { steps } = await rewrite({ file: "a.js", text, rules: ["merge-nested-ifs"], excluded: [] });
  expect(steps.length > 0).toBe(isChanged);
});

it.each([
  ["the same code", "<b>{row} {row}</b>", "<b>{row} {row}</b>", true],
  ["other constants", "{ host: 'a' }", "{ host: 'b' }", true],
  ["other spaces in JSX", "<b>{row} {row}</b>", "<b>{row}{row}</b>", false],
  ["other spaces in a key", "{ 'a b': row }", "{ 'ab': row }", false],
  ["a global that may be missing", "{ host: window }", "{ host: global }", false],
])("merges copies only where one function can stand for both: %s", (_, one, other, isMerged) => {
  const copy = (name, value) => code`
    function ${name}(rows, out) {
      const names = [];
      for (const row of rows) {
        if (row.isShown) {
          const entry = ${value};
          if (!names.includes(entry)) {
            names.push(entry);
          }
        }
      }
      out.${name}(names);
    }
  `;
  expect(isOffered(mergeDuplicates, copy("first", one) + copy("second", other), "a.jsx")).toBe(isMerged);
});
