import { existsSync } from "node:fs";
import { homedir, userInfo } from "node:os";
import { isAbsolute, join } from "node:path";

/** A relative XDG_CONFIG_HOME would lead into the project, which may not choose a model. */
export function settingsFolder(): string {
  const folder = process.env.XDG_CONFIG_HOME ?? "";
  return join(isAbsolute(folder) ? folder : join(homedir(), ".config"), "xiyou");
}

export function modelsFile(): string {
  return join(settingsFolder(), "models.yaml");
}

/** Quick, for the many runs that have no model. A provider's key alone names none. */
export function mayNameModel(): boolean {
  return (
    Object.entries(process.env).some(([name, value]) => value && /^XIYOU_(\w+_)?MODEL$/.test(name)) ||
    existsSync(modelsFile())
  );
}

/** A container's user may have no name. */
export function userName(): string {
  try {
    return userInfo().username;
  } catch {
    return `user ${process.getuid?.()}`;
  }
}
