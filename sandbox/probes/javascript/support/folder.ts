import {
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { view } from "./describe.ts";
import { fence } from "./fence.ts";
import { record } from "./journal.ts";
import type { Patches } from "./patches.ts";

/** The empty folder in which calls are made, and what they leave there. */
export class Folder {
  private files = new Map<string, string>();
  private current = "";

  open(patches: Patches): void {
    const [before, top] = [process.cwd(), realpathSync(mkdtempSync(join(tmpdir(), "xiyou-")))];
    // Code that takes paths apart then meets the same names in every run.
    const folder = join(top, "home", "user", "work");
    mkdirSync(folder, { recursive: true });
    patches.later(() => rmSync(top, { recursive: true, force: true }));
    patches.later(() => process.chdir(before));
    patches.set(process.getBuiltinModule("node:os"), "tmpdir", () => folder);
    fence.folder = folder;
    view.places.unshift([folder, "<cwd>"], [top, "<top>"], [top.slice(1), "<top less root>"]);
    // Each probe has a temporary folder of its own.
    for (let above = dirname(top); above.split("/").length > 3; above = dirname(above))
      view.places.push([above, "<above>"], [above.slice(1), "<above less root>"]);
  }

  reset(): void {
    if (process.cwd() !== fence.folder) process.chdir(fence.folder);
    this.current = fence.folder;
    if (fence.touched || fence.hasPackages)
      for (const name of readdirSync(fence.folder)) rmSync(join(fence.folder, name), { recursive: true, force: true });
    fence.touched = false;
    this.files = new Map();
  }

  add(name: string, content: string | Uint8Array): void {
    mkdirSync(name.endsWith("/") ? name : dirname(name), { recursive: true });
    if (!name.endsWith("/")) writeFileSync(name, content);
    fence.touched = true;
    this.files = read();
  }

  /** Records what has changed since this was last called. */
  note(): void {
    if (process.cwd() !== this.current) record("process", `moves to ${process.cwd()}`);
    this.current = process.cwd();
    if (!fence.touched && !fence.hasPackages) return;
    const [before, now] = [this.files, read()];
    this.files = now;
    for (const name of [...new Set([...before.keys(), ...now.keys()])].sort())
      if (before.get(name) !== now.get(name)) record("files", `${name}: ${now.get(name) ?? "removed"}`);
  }
}

function read(): Map<string, string> {
  const names = readdirSync(fence.folder, { recursive: true, encoding: "utf8" });
  return new Map(names.map((name) => [name, contentOf(join(fence.folder, name))]));
}

function contentOf(path: string): string {
  const entry = lstatSync(path);
  if (entry.isSymbolicLink()) return `link to ${readlinkSync(path)}`;
  if (!entry.isFile()) return "folder";
  // The usual modes differ only by the umask.
  const mode = (entry.mode & 0o777).toString(8);
  return JSON.stringify(readFileSync(path, "latin1")) + (/^6[46][046]$/.test(mode) ? "" : ` with mode ${mode}`);
}
