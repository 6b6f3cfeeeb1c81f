import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { parse, stringify } from "yaml";
import { z } from "zod";
import { artifactOf, artifactSchemas } from "../../src/test-design/artifacts.ts";
import { schedule } from "../../src/test-design/schedule.ts";
import { builtInSteps } from "../../src/test-design/steps.ts";

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
const { phases } = parse(read("skills/design-tests/workflow.yaml"));

function example() {
  const saved = phases.map((it) => [it.name, parse(read(`skills/${it.skill}/references/example.yaml`))]);
  const inputs = [{ name: "requirements.md", text: read("examples/gift-cards/requirements.md") }];
  return { inputs, artifacts: Object.fromEntries(saved), memory: [] };
}

async function faults(phase, input) {
  const [{ use }] = phases.find(({ name }) => name === phase).checks;
  return (await builtInSteps[use](input)).faults;
}

describe.each(phases)("the phase $name", ({ name, schema, skill }) => {
  // `vitest -u` writes the files anew.
  it("ships the schema that its checks parse with", async () => {
    const expected = z.toJSONSchema(artifactSchemas[name], { target: "draft-7", io: "input" });
    const text = stringify(expected, { aliasDuplicateObjects: false });
    await expect(text).toMatchFileSnapshot(`../../skills/design-tests/${schema}`);
  });

  it("has a template that fits the schema, and an example that passes", async () => {
    const [, template] = read(`skills/${skill}/SKILL.md`).match(/```yaml\n(.*?)```/s);
    expect(artifactSchemas[name].safeParse(parse(template)).error).toBeUndefined();
    expect(await faults(name, example())).toEqual([]);
  });
});

it.each([
  ["requirements", (it) => (it.requirements[1].quote = "from 10 to 5000"), /quote of R2/],
  ["requirements", (it) => (it.requirements[1].quote = "**"), /quote of R2/],
  ["requirements", (it) => (it.language = "zh"), /language is en/],
  ["requirements", (it) => it.questions[0].requirements.push("R9"), /Q1 .* R9/],
  ["models", (it) => it.domains[1].requirements.pop(), /No domain .* R6/],
  ["models", (it) => (it.models[0].min = 900), /M1/],
  ["models", (it) => (it.models[0].id = "R1"), /id R1 belongs/],
  ["points", (it) => it.points.pop(), /No point .* R6/],
  ["points", (it) => it.points.pop(), /layer non-functional/],
  ["points", (it) => (it.points[1].covers = []), /computed item M1/],
  ["points", (it) => (it.points[0].domain = "D9"), /TP1 .* D9/],
  ["points", (it) => delete it.differences[0].behaviour.Web, /PD1 .* Web/],
  ["points", (it) => delete it.differences, /Web, iOS.* why_no_differences/],
  ["point-review", (it) => it.findings[0].about.push("TC1"), /PF1 .* TC1/],
  ["design", (it) => it.cases.pop(), /requirement R6.*\n.*point TP5/],
  ["design", (it) => it.cases[2].covers.pop(), /computed item M1/],
  ["design", (it) => (it.cases[7].covers = []), /major finding PF1/],
  ["design", (it) => it.cases[0].points.push("TP9"), /TC1 .* TP9/],
  ["plan", (it) => it.estimates.pop(), /case TC7/],
  ["plan", (it) => it.estimates[0].cases.push("TC2"), /TC2 .* more than once/],
  ["plan", (it) => (it.estimates[0].after = ["E3"]), /E1 waits for itself/],
  ["review", (it) => it.findings[0].about.push("TC99"), /CF1 .* TC99/],
  ["lessons", (it) => it.lessons[0].evidence.push("CF9"), /L1 .* CF9/],
])("fails %s by name (%#)", async (phase, spoil, fault) => {
  const input = example();
  spoil(input.artifacts[phase]);
  expect((await faults(phase, input)).join("\n")).toMatch(fault);
});

it("finds a Chinese quote across marks, line breaks and widths", async () => {
  const inputs = [{ name: "需求.md", text: "密码长度为 **8** 到\r\n20 位，区分大小写。" }];
  const requirement = { id: "R1", text: "长度", quote: "密码长度为8到20位,区分", priority: "P0" };
  const requirements = { title: "登录", language: "zh", requirements: [requirement] };
  expect(await faults("requirements", { inputs, artifacts: { requirements } })).toEqual([]);
});

it("orders cases by priority after those that they wait for, and counts each platform", () => {
  const { artifacts } = example();
  artifacts.design.cases[0].priority = "P3";
  const { cases } = artifactOf(artifacts, "design");
  const result = schedule(artifactOf(artifacts, "plan"), cases, ["Web", "iOS"]);
  expect(result.rows.map((row) => row.case).join(" ")).toBe("TC1 TC6 TC8 TC2 TC3 TC4 TC7 TC5 TC9");
  expect(result.minutesByPriority).toEqual({ P0: 42, P1: 60, P2: 18, P3: 10 });
  expect(result.minutes).toBe(130);
});
