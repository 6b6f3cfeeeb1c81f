import { runInNewContext } from "node:vm";

const VARIABLES = ["x", "y", "z", "i", "k"];

/** A module of one function in the old style, made from a seed. It always ends, since each turn of a loop burns fuel. */
export function randomModule(seed) {
  let [state, names] = [Math.imul(seed, 0x9e3779b1), 0];
  function below(count) {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 12) % count;
  }
  const pick = (...choices) => choices[below(choices.length)];
  const one = (...makers) => pick(...makers)();
  const [unit, stop, newline] = [pick("  ", "    ", "\t"), pick(";", ";", ""), pick("\n", "\n", "\r\n")];
  const [open, beforeElse] = pick([" {", " "], [" {", " "], [" {", "\n"], ["\n{", "\n"]);
  const indent = (text) => text.replace(/^(?!§)/gm, unit);
  const variable = () => pick(...VARIABLES);
  const constant = () => pick("0", "1", "2", '"a"', '"1"', "true", "false", "null", "undefined", "NaN");
  const atom = () => one(variable, variable, () => pick("a", "b"), constant);

  function value(depth = 0) {
    if (depth > 1) return atom();
    const inner = () => value(depth + 1);
    return one(
      atom,
      atom,
      constant,
      () => `see(${inner()})`,
      () => `${atom()} + ${atom()}`,
      () => `(${test(depth + 1)} ? ${inner()} : ${inner()})`,
      () => pick(`(${variable()} = ${inner()})`, `risk(${atom()})`, `\`t\n§  \${${atom()}}\``, `(${atom()} ?? 1)`),
    );
  }

  function test(depth = 0) {
    const inner = () => (depth > 1 ? atom() : test(depth + 1));
    const subject = pick("a", "b", variable());
    return one(
      () => "flip()",
      () => "flip()",
      () => value(depth + 1),
      () => `${atom()} ${pick("===", "!==", "==", "<", ">=")} ${atom()}`,
      () => `!(${inner()})`,
      () => `${inner()} ${pick("&&", "||")} ${inner()}`,
      () =>
        pick(
          `${subject} && ${subject}.${pick("p", "length", "trim")}`,
          `${subject} != null && ${subject}.p`,
          `${subject} && ${subject}.p && ${subject}.p.q`,
          `${subject} === 1 || ${subject} === "a" || ${subject} === null`,
        ),
    );
  }

  function simple(place) {
    const label = place.labels.length > 0 ? ` ${pick(...place.labels)}` : "";
    const jumps = [`return ${value()}`, `return ${pick("true", "false", variable())}`, "return", `throw ${atom()}`];
    if (place.inLoop) jumps.push("break", "continue", `break${label}`, `continue${label}`);
    const code = one(
      () => `see(${value()})`,
      () => `see(${variable()})`,
      () => `${variable()} = ${value()}`,
      () => `${variable()} = ${pick("true", "false")}`,
      () => `var ${variable()} = ${value()}`,
      () => `var ${variable()}${pick("", ` = ${value()}`)},${pick(" ", "\n    ")}${variable()}${pick("", " = a")}`,
      () => pick(...jumps),
      () => {
        const ladder = `${test(1)} ? ${atom()} : ${atom()} ? ${atom()} : flip() ? 1 : ${value(1)}`;
        return `${pick("return", `${variable()} =`, `var ${variable()} =`)} ${pick(ladder, atom(), atom())}`;
      },
      () => pick(...jumps, `later.push(() => ${variable()})`, `${variable()} += 1`, "see(inner())"),
    );
    return code + stop + pick("", "", "", "", "", "", "", "", "", ` // n${names++}`, ` /* n${names++} */`);
  }

  const braced = (lines) => `${open}\n${indent(lines)}\n}`;
  const body = (place) =>
    below(5) > 0 ? braced(statements(place)) : pick(` ${simple(place)}`, `\n${indent(statement(place, true))}`);

  function branch(place) {
    const own = body(place);
    const gap = own.endsWith("}") ? beforeElse : "\n";
    const rest = one(
      () => "",
      () => `${gap}else${body(place)}`,
      () => pick("", `${gap}else ${branch({ ...place, depth: place.depth + 1 })}`, `${gap}else${own}`),
    );
    return `if (${test()})${own}${rest}`;
  }

  function loop(outer) {
    const label = below(4) === 0 ? `l${names++}` : "";
    const place = { ...outer, inLoop: true, labels: label ? [...outer.labels, label] : outer.labels };
    const [counter, keyword, list] = [variable(), pick("var ", "var ", ""), `list${names++}s`];
    const lead = label && `${label}: `;
    return one(
      () => `${lead}for (${keyword}${counter} = 0; ${counter} < 2 && fuel(); ${counter}++)${body(place)}`,
      () => `${lead}for (${keyword}${counter} = 0, ${variable()} = 2; fuel() && flip(); ${counter}++)${body(place)}`,
      () => `${lead}for (${keyword}${counter} ${pick("in { p: 1, q: 2 }", `of [${atom()}, 1]`)})${body(place)}`,
      () => `${lead}while (true)${braced(`if (!fuel()) break${stop}\n${statements(place)}`)}`,
      () => `${lead}do${braced(statements(place))} while (fuel() && (${test()}))${stop}`,
      () => {
        const item = `${list}[n]`;
        const work = pick(
          `see(${item})${stop}\n${statements(place)}`,
          `var ${counter} = ${item}${stop}\n${statements(place)}`,
          `if (fuel()) ${list}.${pick("push(1)", "pop()", "reverse()")}${stop}\nsee(${item})${stop}`,
          `if (${pick(`see(${item})`, `${item} === a`, `!${item}`)}) return ${pick("true", item)}${stop}`,
        );
        const header = pick(`n = 0; n < ${list}.length`, `n = 0, size = ${list}.length; n < size`);
        const made = pick("[a, b, 1]", "[1, , a]", '"a,,b".split(",")', '"ab"');
        const after = pick("", `\nreturn false${stop}`);
        return `{\n${indent(`var ${list} = ${made}${stop}\n${lead}for (let ${header}; n++)${braced(work)}${after}`)}\n}`;
      },
    );
  }

  function choice(place) {
    const isTable = below(3) === 0;
    const ending = () => pick(`\nbreak${stop}`, `\nbreak${stop}`, "");
    const cases = ["case 0", 'case "a"', "case 1", 'case "1"', "default"].map(
      (head) => `${head}:\n${indent(isTable ? `return ${constant()}${stop}` : statements(place) + ending())}`,
    );
    return `switch (${pick("a", "b", value())})${braced(cases.slice(isTable ? 0 : below(3), 4 + below(2)).join("\n"))}`;
  }

  function statement(outer, isBare = false) {
    const place = { ...outer, depth: outer.depth + 1 };
    if (below(5) < place.depth - 1) return simple(place);
    const block = () => braced(statements(place));
    const caught = () => ` catch (${pick("error", "error", variable())})${block()}`;
    return one(
      () => branch(place),
      () => branch(place),
      () => branch(place),
      () => loop(place),
      () => loop(place),
      () => choice(place),
      () => `try${block()}${pick(caught(), ` finally${block()}`)}`,
      () => (isBare ? simple(place) : `// n${names++}\n${simple(place)}`),
    );
  }

  function statements(place) {
    const count = place.depth === 0 ? 1 + below(4) : pick(1, 1, 2, 3);
    const isJump = (line) => /^(\/\/.*\n)?(return|throw|break|continue)/.test(line);
    const lines = Array.from({ length: count }, () => statement(place)).filter(
      (line, index) => index === count - 1 || !isJump(line) || below(10) === 0,
    );
    const name = `t${pick(names++, names++, place.depth)}_${names++}`;
    const local = [`${pick("let", "const")} ${name} = ${value()}${stop}`, `see(${name})${stop}`];
    return (below(6) === 0 ? [local[0], ...lines, local[1]] : lines).join("\n");
  }

  const main = statements({ depth: 0, inLoop: false, labels: [] });
  const declared = `var ${VARIABLES.join(", ")}${stop}`;
  const inner = `function inner()${braced(`return ${pick("0", "0", variable(), `${variable()} = 2`)}${stop}`)}`;
  const lines = pick(
    [declared, main, inner],
    [declared, main, `return ${variable()}${stop}`, inner],
    [main, declared, inner],
  );
  const text = `function f(a, b)${braced(lines.join("\n"))}\n\nmodule.exports = f${stop}\n`;
  return text.replaceAll("§", "").replaceAll("\n", newline);
}

const DRIVER = `
  const values = [0, 1, "a", "1", "", null, undefined, NaN, { p: { q: 1 } }, { p: 0 }];
  const show = (value) => (value instanceof Error ? value.name : typeof value + JSON.stringify(value) + String(value));
  const runs = [];
  for (let run = 0; run < 40; run++) {
    let [state, left] = [run + 1, 12];
    const seen = [];
    later = [];
    flip = () => (state = (state * 48271) % 2147483647) % 7 < 4;
    fuel = () => left-- > 0;
    see = (value) => (seen.push(show(value)), value);
    risk = (value) => { if (flip() && flip()) throw "risk"; return value; };
    try { see(module.exports(values[run % 10], values[(run * 7 + (run >> 3)) % 10])); }
    catch (error) { seen.push("threw " + show(error)); }
    for (const call of later) try { see(call()); } catch (error) { seen.push("threw " + show(error)); }
    runs.push(seen.join());
  }
  runs.join("\\n");`;

/** All that a random module does, over many calls. */
export function behaviourOf(text) {
  return runInNewContext(
    `const module = {};\nlet later, flip, fuel, see, risk;\n(function () {\n${text}\n})();\n${DRIVER}`,
    {},
    { timeout: 20_000 },
  );
}
