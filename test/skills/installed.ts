import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { vi } from "vitest";

export const skillText = (name, more = "", body = `Body of ${name}.`) =>
  `---\nname: ${name}\ndescription: About ${name}.\n${more}---\n${body}\n`;

export function put(top, files) {
  for (const [path, text] of Object.entries<string>(files)) {
    mkdirSync(dirname(join(top, path)), { recursive: true });
    writeFileSync(join(top, path), text);
  }
}

/** A user with no skills and no approvals. */
export function asNewUser(home) {
  vi.stubEnv("HOME", home);
  vi.stubEnv("XDG_CONFIG_HOME", join(home, "config"));
}
