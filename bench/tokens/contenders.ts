import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { asset } from "../../src/run/assets.ts";
import type { Job } from "./job.ts";

export interface Contender {
  name: string;
  /** A model's answer that turns one version of the function into the next, in the form that the tool asks for. */
  reply(before: string, after: string): string;
  run(folder: string, baseUrl: string): Promise<unknown>;
  /** Where it leaves the improved file. */
  result: string;
}

const fence: string = "```";

export function xiyou({ file, name, request }: Job, python: string): Contender {
  const job = ["refactor", file, "--only", name, "--rules", request, "--python", python, "--work-dir", "out"];
  return {
    name: "xiyou",
    reply: (_, after) => `${fence}python\n${after}${fence}`,
    run: (cwd, baseUrl) =>
      execa(process.execPath, [asset("dist/cli.js"), ...job, "--model", "openai:scripted", "--base-url", baseUrl], {
        cwd,
        env: { OPENAI_API_KEY: "unused" },
      }),
    result: join("out/code", file),
  };
}

/** With all that would lengthen its prompts, add a call or use the network turned off. */
export function aider({ file, request }: Job, python: string, format: "diff" | "udiff"): Contender {
  const off = "git stream pretty fancy-input analytics check-update show-release-notes show-model-warnings";
  const flags = [
    ...`${off} detect-urls suggest-shell-commands auto-lint`.split(" ").map((name) => `--no-${name}`),
    ...["--model", "openai/scripted", "--edit-format", format, "--map-tokens", "0", "--yes-always"],
    ...["--auto-test", "--test-cmd", "python -B -W ignore -m unittest -q", "--message", request, file],
  ];
  return {
    name: `aider, ${format}`,
    reply(before, after) {
      const [old, fresh] = changedLines(before, after);
      const edit = ["<<<<<<< SEARCH", ...old, "=======", ...fresh, ">>>>>>> REPLACE"];
      const hunk = ["@@ ... @@", ...old.map((line) => `-${line}`), ...fresh.map((line) => `+${line}`)];
      const start = format === "diff" ? [file, `${fence}python`] : [`${fence}diff`, `--- ${file}`, `+++ ${file}`];
      return [...start, ...(format === "diff" ? edit : hunk), fence, ""].join("\n");
    },
    run(cwd, baseUrl) {
      // Of a model that it does not know, aider would look up the details online.
      const [home, model] = [
        join(cwd, "home"),
        { max_input_tokens: 128_000, litellm_provider: "openai", mode: "chat" },
      ];
      mkdirSync(home);
      writeFileSync(join(home, ".aider.model.metadata.json"), JSON.stringify({ "openai/scripted": model }));
      return execa(python, ["-m", "aider", ...flags], {
        cwd,
        input: "",
        extendEnv: false,
        env: {
          HOME: home,
          PATH: `${join(python, "..")}:${process.env.PATH}`,
          OPENAI_API_BASE: baseUrl,
          OPENAI_API_KEY: "unused",
          LITELLM_LOCAL_MODEL_COST_MAP: "True",
        },
      });
    },
    result: file,
  };
}

/** aider sends its last answer back, so the shortest edit is the fairest. */
function changedLines(before: string, after: string): [string[], string[]] {
  const [old, fresh] = [before.split("\n"), after.split("\n")];
  while (old.length > 1 && old[0] === fresh[0]) for (const lines of [old, fresh]) lines.shift();
  while (old.length > 1 && old.at(-1) === fresh.at(-1)) for (const lines of [old, fresh]) lines.pop();
  return [old, fresh];
}
