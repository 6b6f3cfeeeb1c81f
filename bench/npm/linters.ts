import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Ran, run } from "../tools.ts";
import { installOnce } from "./packages.ts";

export const LINTERS: Record<string, string> = {
  "@biomejs/biome": "2.6.12",
  eslint: "9.39.5",
  "eslint-plugin-sonarjs": "4.2.3",
  "eslint-plugin-unicorn": "62.0.0",
};

/** Runs ESLint with these rules alone, whatever the package's own files and comments say. */
export function eslint(rules: Record<string, unknown>, args: string[], cwd: string): Ran {
  const folder = installOnce("linters", LINTERS);
  const config = join(folder, "eslint.config.mjs");
  const plugins = ["sonarjs", "unicorn"].filter((name) => Object.keys(rules).some((id) => id.startsWith(`${name}/`)));
  const settings = JSON.stringify({ languageOptions: { sourceType: "commonjs" }, rules });
  const imports = plugins.map((name) => `import ${name} from "eslint-plugin-${name}";\n`).join("");
  writeFileSync(config, `${imports}export default [{ ...${settings}, plugins: { ${plugins.join()} } }];\n`);
  return checked(run([join(folder, "node_modules/.bin/eslint"), "-c", config, "--no-inline-config", ...args], cwd));
}

export function biome(rules: Record<string, unknown>, args: string[], cwd: string): Ran {
  const program = join(installOnce("linters", LINTERS), "node_modules/.bin/biome");
  writeFileSync(join(cwd, "biome.json"), JSON.stringify({ linter: { rules }, formatter: { lineWidth: 120 } }));
  const ran = checked(run([program, ...args, "--max-diagnostics=none", "--colors=off"], cwd));
  if (!/^(Checked|Formatted) [1-9]/m.test(ran.stdout + ran.stderr))
    throw new Error(`Biome checked nothing:\n${ran.stderr}`);
  return ran;
}

/** Exit code 1 only says that findings remain. */
function checked(ran: Ran): Ran {
  if (ran.code !== 0 && ran.code !== 1) throw new Error(`A linter failed:\n${ran.stderr}${ran.stdout}`);
  return ran;
}
