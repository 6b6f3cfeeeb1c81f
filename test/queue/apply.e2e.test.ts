import { expect, it } from "vitest";
import { grades, project } from "../e2e/cli.ts";

it("applies the patches of queued tasks to one file, and says that their sum was not checked", async () => {
  const file = "成绩 [1]/it's.py";
  const saved = `\ufeff${grades.replace("\n\n\n", '\n\n\nA = "甲"\nB = 2\nC = 3\n\n\n').trimEnd().replaceAll("\n", "\r\n")}`;
  const subtasks = ["grade", "evens"].map((name) => ({
    task_id: name,
    workflow: "refactor",
    options: { paths: [file], only: [name], budget: "300ms" },
  }));
  const { xiyou, read } = project({
    [file]: saved,
    "tasks.json": JSON.stringify({ task_id: "both", title: "Tidy both", subtasks }),
  });
  expect((await xiyou("tasks", "add", "tasks.json")).stderr).toBe("");
  expect((await xiyou("worker", "--once")).code).toBe(0);

  expect((await xiyou("apply", "evens")).stdout).toBe(`Applied task evens to 1 file: ${file}.\n`);
  const half = read(file);
  expect((await xiyou("apply", "both")).stdout).toContain(`No run checked ${file} as it is now`);
  expect(read(file)).toMatch(/^\ufeffdef grade.*return "top".*"甲".*for number in numbers if number % 2 == 0\]$/s);
  expect(read(file)).not.toMatch(/[^\r]\n|else:/);

  await xiyou("apply", "grade", "--revert");
  expect(read(file)).toBe(half);
  await xiyou("apply", "both", "--revert");
  expect(read(file)).toBe(saved);
});
