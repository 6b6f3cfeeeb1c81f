import type { Skill } from "../../skills/types.ts";
import { isListed, type Rights, type Role } from "../permissions.ts";

/** The tools that `allowed-tools` can withhold, with the names that other agents give them. */
const aliases: Record<string, string[]> = {
  read_file: ["read"],
  list_files: ["glob", "ls"],
  search_files: ["grep"],
  write_file: ["write", "edit", "multiedit"],
  run_command: ["bash", "shell"],
  run_script: ["bash", "shell", "run_command"],
};

/** The role, less the general and MCP tools that the skill's `allowed-tools` leaves out. Nothing is ever added. */
export function narrowed(role: Role, skill: Skill): Role {
  const listed = allowedTools(skill);
  if (!listed || listed.includes("*")) return role;
  const isKept = (call: string): boolean => {
    const name = call.toLowerCase();
    if (Object.hasOwn(aliases, name)) return [name, ...(aliases[name] ?? [])].some((each) => listed.includes(each));
    if (!name.startsWith("mcp_")) return true;
    return listed.some((each) => name === each || name.startsWith(`${each.replace(/(__)?\*$/, "")}__`));
  };
  // Of a role's `mcp__*`, the servers and tools that the skill lists are left.
  const servers = listed.filter((each) => each.startsWith("mcp__")).flatMap((each) => [each, `${each}__*`]);
  const kept = (call: string): string[] => (isKept(call) ? [call] : servers.filter((each) => isListed([call], each)));
  const narrow = (rights: Rights): Rights => ({ ...rights, calls: rights.calls.flatMap(kept) });
  return { ...role, own: narrow(role.own), delegates: narrow(role.delegates) };
}

/** From a list, or a string with spaces or commas. `Bash(git add:*)` counts as `bash`. */
function allowedTools({ frontMatter }: Skill): string[] | undefined {
  const given = frontMatter["allowed-tools"];
  if (given === undefined || given === "") return undefined;
  const text = [given].flat().map((each) => (typeof each === "string" ? each : JSON.stringify(each)));
  return (
    text
      .join(" ")
      .replace(/\([^)]*\)/g, " ")
      .toLowerCase()
      .match(/[\w*.-]+/g) ?? []
  );
}
