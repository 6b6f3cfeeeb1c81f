import { afterEach, expect, it, vi } from "vitest";
import { flatEvens, flatGrade, grades, gradesTest, project } from "../e2e/cli.ts";
import { asNewUser, skillText } from "./installed.ts";

afterEach(() => vi.unstubAllEnvs());

it("lists, shows and validates a team's skill, and lends it to Wukong once approved", async () => {
  const { xiyou, refactor, agent, read, events, home, leftovers } = project({
    "grades.py": grades,
    "tests/test_grades.py": gradesTest,
    ".agents/skills/style/SKILL.md": skillText("style"),
    ".agents/skills/odd/SKILL.md": skillText("Odd"),
  });
  asNewUser(home);
  expect(await xiyou("skills", "show", "style")).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/not approved/),
  });
  expect((await xiyou("skills", "approve", "style")).code).toBe(0);
  const [list, show, valid, invalid] = await Promise.all([
    xiyou("skills", "list", "--json"),
    xiyou("skills", "show", "style", "--json"),
    xiyou("skills", "validate", ".agents/skills/style/SKILL.md"),
    xiyou("skills", "validate", ".agents/skills/odd", "--json"),
  ]);
  expect(list.json.skills[0]).toMatchObject({ name: "style", origin: "project" });
  expect(list.json.refused).toMatchObject([{ name: "Odd" }]);
  expect(show.json.text).toBe("Body of style.");
  expect([valid.code, invalid.code, invalid.json.faults.length]).toEqual([0, 1, 2]);

  const script = 'cat "$(tail -n 1 "$H/card-1" | cut -c3-)" > "$H/seen"; cp "$H/good" grades.py';
  const { json, stderr } = await refactor("grades.py", ...agent(script, { good: `${flatGrade}\n\n${flatEvens}` }));
  expect(json.status, stderr).toBe("delivered");
  expect(read("../card-1")).toContain("- style: About style.");
  expect(read("../card-1")).not.toMatch(/Body of|Odd/);
  expect(read("../seen")).toContain("Body of style.");
  expect(events().filter(({ type }) => type === "skill")).toMatchObject([{ role: "wukong", skill: "style" }]);
  expect(leftovers()).toEqual([]);
});
