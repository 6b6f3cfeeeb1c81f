import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { chromium, type Locator, type Page } from "playwright-core";

export interface Visit {
  page: Page;
  /** Uncaught errors, breaches of the page's policy, dialogs, and requests to another origin. */
  faults: string[];
  close(): Promise<void>;
}

/** Starts `xiyou serve` in a project, and opens the address that it prints in Chromium. */
export async function visit(cwd: string, flags: string[] = []): Promise<Visit> {
  const browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });
  const server = spawn(process.execPath, [resolve("dist/cli.js"), "serve", "--port", "0", ...flags], {
    cwd,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(server, "exit");
  const close = async () => {
    server.kill();
    await Promise.all([browser.close(), exited]);
  };
  for await (const line of createInterface(server.stdout)) {
    const address = /http:\/\/\S+/.exec(line)?.[0];
    if (!address) continue;
    const page = await browser.newPage({ viewport: { width: 1280, height: 860 } });
    page.setDefaultTimeout(60_000);
    const faults = watch(page, new URL(address).origin);
    await page.goto(address);
    return { page, faults, close };
  }
  await close();
  throw new Error("xiyou serve printed no address.");
}

/** Presses Tab until the target has the focus. */
export async function tabTo(target: Locator): Promise<void> {
  await target.waitFor();
  for (let presses = 0; presses < 80; presses++) {
    if (await target.evaluate((element) => element.matches(":focus-visible"))) return;
    await target.page().keyboard.press("Tab");
  }
  throw new Error(`The keyboard does not reach ${target}.`);
}

/** Saves a picture in the folder that XIYOU_SCREENSHOTS names, if it names one. */
export async function screenshot(page: Page, name: string): Promise<void> {
  const folder = process.env.XIYOU_SCREENSHOTS;
  if (!folder) return;
  mkdirSync(folder, { recursive: true });
  await page.screenshot({ path: join(folder, `${name}.png`), fullPage: true });
}

function watch(page: Page, origin: string): string[] {
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => new URL(request.url()).origin !== origin && faults.push(request.url()));
  page.on("dialog", (dialog) => {
    faults.push(`dialog: ${dialog.message()}`);
    void dialog.dismiss();
  });
  return faults;
}

function findChromium(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const found = ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find(existsSync);
  if (!found) throw new Error("These tests need chromium on PATH.");
  return found;
}
