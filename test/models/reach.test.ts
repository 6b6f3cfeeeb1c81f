import { describe, expect, it } from "vitest";
import { resume } from "../../graphs/start.ts";
import { grades } from "../e2e/cli.ts";
import { run } from "./run.ts";
import { fence, Scripted } from "./scripted.ts";

type Script = (prompt: string) => string;

/** Wukong's and the auditor's scripts. The other roles have nothing to say. */
function cast(wukong: Script, auditor: Script = () => "APPROVE") {
  const roleIn = (messages) => /^You are (?:the )?(\w+)/.exec(messages[0].text)?.[1].toLowerCase();
  const model = new Scripted((prompt, turn) => ({ wukong, auditor })[roleIn(model.calls[turn])]?.(prompt) ?? "None.");
  const askedOf = (role) => model.calls.filter((call) => roleIn(call) === role).map((call) => call.at(-1).text);
  return { model, askedOf };
}

const edit = (old: string, fresh: string) => `<<<<<<< OLD\n${old}\n=======\n${fresh}\n>>>>>>> NEW\n`;
const dropped = (record) => record.steps.flatMap((step) => step.droppedBecause ?? []);

describe.concurrent("a prompt that is too long", () => {
  it("ends the run once the rest is saved, and is asked again on resuming", async () => {
    const text =
      "def small(n: int):\n    return n + n\n\n\ndef large(n: int):\n    more = n + 1\n    return more + 0\n";
    const narrow = cast((prompt) => {
      if (!prompt.includes("more")) return fence("def small(n: int):\n    return 2 * n");
      throw Object.assign(new Error("This model's maximum context length is 8 tokens."), { status: 400 });
    });
    const { ended, root, read } = run({ "m.py": text }, narrow.model, { rules: ["be terse"], maxRetries: 0 });
    await expect(ended).rejects.toThrow(/HTTP 400.*maximum context length.*No smaller piece of m.py.*resume/s);
    expect(narrow.askedOf("wukong").at(-1)).toContain("only these lines");

    const wide = cast(() => fence("def large(n: int):\n    return n + 1"));
    expect((await resume({ run: "out", cwd: root }, { model: wide.model })).status).toBe("delivered");
    expect(wide.askedOf("wukong")).toEqual([expect.stringContaining("def large")]);
    expect(read("out/code/m.py")).toMatch(/return 2 \* n.*return n \+ 1/s);
  });
});

describe.concurrent("the auditor", () => {
  it.for([0, 1])("sends the rules' work back, with %i retries", async (maxRetries) => {
    const { model, askedOf } = cast(
      () => "UNCHANGED",
      (diff) => (diff.includes("for number in numbers if") ? "REVISE: evens was clearer as a loop." : "APPROVE"),
    );
    const { ended, read } = run({ "m.py": grades }, model, { flow: "full", maxRetries });
    const record = await ended;
    expect(record.status).toBe("delivered");
    expect(read("out/code/m.py")).toContain("found.append(number)");
    expect(read("out/code/m.py")).not.toContain("else:");
    expect(dropped(record)).toContain("The auditor objected: evens was clearer as a loop.");
    expect(askedOf("auditor")).toHaveLength(maxRetries + 1);
    expect(askedOf("wukong")[0]).toContain("evens was clearer");
  });

  it("can leave nothing to deliver", async () => {
    const { model } = cast(
      () => "UNCHANGED",
      () => "REVISE: Worse.",
    );
    const { ended, read } = run({ "m.py": grades }, model, { flow: "full" });
    expect((await ended).notes.join()).toContain("The auditor objected: Worse.");
    expect(read("out/code/m.py")).toBe(grades);
  });
});

describe.concurrent("a wish that spans files", () => {
  const helper = "def _parse(text: str):\n    # Spaces do not count.\n    return text.strip().split(',')\n";
  const first = "def first(text: str):\n    return _parse(text)[0]\n";
  const util = "def double(n: int):\n    return n * 2\n";

  it("moves a helper, and drops all of a move that changes it", async () => {
    const answer = (code) =>
      `app.py\n${fence(edit(helper, "from util import _parse"))}\nutil.py\n${fence(`${util}\n\n${code}`)}`;
    const { model, askedOf } = cast((prompt) =>
      answer(prompt.includes("Mend it") ? helper : helper.replace(".strip()", "")),
    );
    const files = { "app.py": `${helper}\n\n${first}`, "util.py": util };
    const { ended, read } = run(files, model, { rules: ["move the parsing helpers to util.py"] });
    const record = await ended;
    expect(record.attempts.map(({ summary }) => summary)).toEqual([
      expect.stringMatching(/differ/),
      expect.stringMatching(/^No difference was found in/),
    ]);
    expect(read("out/code/app.py")).toBe(`from util import _parse\n\n\n${first}`);
    expect(read("out/code/util.py")).toMatch(/Spaces do not count.\n.*strip/);
    expect(askedOf("wukong")).toHaveLength(2);
  });

  it("moves a public function to an empty file, which must not speak when it is imported", async () => {
    const [parse, caller] = [helper, first].map((code) => code.replace("_parse", "parse"));
    const { model } = cast((prompt) => {
      const noise = prompt.includes("Mend it") ? "" : "print('ready')\n";
      return `app.py\n${fence(`from util import parse\n\n\n${caller}`)}\nutil.py\n${fence(parse + noise)}`;
    });
    const files = { "app.py": `${parse}\n\n${caller}`, "util.py": "" };
    const { ended, read } = run(files, model, { rules: ["move parse to util.py"] });
    expect(dropped(await ended)).toEqual([]);
    expect(read("out/code/util.py")).toBe(parse);
  });

  it.for([util, ""])("drops a move that brings a function which nothing runs", async (old) => {
    const stray = "def wipe(path: str):\n    return open(path, 'w')\n";
    const moved = [old, helper, stray].filter(Boolean).join("\n\n");
    const { model } = cast(() => `app.py\n${fence(edit(helper, "from util import _parse"))}\nutil.py\n${fence(moved)}`);
    const files = { "app.py": `${helper}\n\n${first}`, "util.py": old };
    const record = await run(files, model, { rules: ["move _parse to util.py"] }).ended;
    expect(record.status).toBe("unverified");
    expect(dropped(record).join()).toContain("wipe");
  });

  it("renames a helper wherever it is used, and asks about no other file", async () => {
    const files = {
      "rows.py": "def _fmt(n: int):\n    return f'<{n}>'\n\n\ndef row(n: int):\n    return _fmt(n) + '.'\n",
      "page.py": "from rows import _fmt\n\n\ndef page(n: int):\n    return _fmt(n) * 2\n",
      "util.py": util,
    };
    const renamed = (file) => `${file}\n${fence(files[file].replaceAll("_fmt", "_format_row"))}\n`;
    const { model, askedOf } = cast(
      (prompt) => renamed("rows.py") + (prompt.includes("Mend it") ? renamed("page.py") : ""),
    );
    const { ended, read } = run(files, model, { rules: ["rename _fmt to _format_row everywhere"] });
    expect(dropped(await ended)).toEqual([]);
    expect(read("out/code/page.py")).toBe(files["page.py"].replaceAll("_fmt", "_format_row"));
    expect(askedOf("wukong")).toHaveLength(2);
    expect(askedOf("wukong").join()).not.toContain("double");
  });

  it("moves a TypeScript helper", async () => {
    const clamp = "function clamp(n: number): number {\n  return Math.max(0, n);\n}\n";
    const area = "export function area(side: number): number {\n  return clamp(side) ** 2;\n}\n";
    const { model } = cast(
      () =>
        `app.ts\n${fence(edit(clamp, 'import { clamp } from "./util.ts";'))}\nutil.ts\n${fence(edit("", `export ${clamp}`))}`,
    );
    const files = { "app.ts": `${clamp}\n${area}`, "util.ts": "" };
    const { ended, read } = run(files, model, { rules: ["move clamp to util.ts"] });
    expect(dropped(await ended)).toEqual([]);
    expect(read("out/code/util.ts")).toContain(`export ${clamp}`);
  });
});

describe.concurrent("TypeScript", () => {
  it("keeps a sound method and arrow function, and mends a type error", async () => {
    const text = `export interface Item {
  price: number;
}

export class Cart {
  constructor(private readonly rate: number) {}

  taxed(item: Item): number {
    const tax = item.price * this.rate;
    return tax;
  }
}

export const head = <T>(items: T[]): T | undefined => {
  const found = items[0];
  return found;
};
`;
    const { model, askedOf } = cast((prompt) => {
      if (prompt.includes("taxed"))
        return `\`\`\`ts\nexport class Cart {\n  taxed(item: Item): number {\n    return item.price * this.rate;\n  }\n}\n\`\`\``;
      if (!prompt.includes("head")) return "UNCHANGED";
      return fence(
        `export const head = <T>(items: T[]): ${prompt.includes("Mend") ? "T | undefined" : "string"} => items[0];`,
      );
    });
    const { ended, read } = run({ "cart.ts": text }, model, { rules: ["be terse"] });
    expect(dropped(await ended)).toEqual([]);
    expect(read("out/code/cart.ts")).toContain("  taxed(item: Item): number {\n    return item.price * this.rate;");
    expect(read("out/code/cart.ts")).toContain("T | undefined => items[0];");
    expect(askedOf("wukong").find((prompt) => prompt.includes("taxed"))).toContain("price: number");
    expect(askedOf("wukong").at(-1)).toContain("TS2322");
  });
});
