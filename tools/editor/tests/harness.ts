// Opens the real editor in Chromium, on a folder of the test's own. ETHO_BIN names the folder of the built programs.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { chromium, type Browser, type BrowserContextOptions, type Page } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";

export const root = path.resolve(import.meta.dirname, "../../..");
export const samples = path.join(root, "samples");

export function program(name: string): string {
  if (!process.env.ETHO_BIN) throw new Error("Set ETHO_BIN to the folder that holds the built etho.");
  return path.resolve(process.env.ETHO_BIN, name);
}

function findChromium(): string {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const places = ["chromium", "chromium-browser", "google-chrome"].flatMap((n) => folders.map((f) => path.join(f, n)));
  const found = places.find((place) => fs.existsSync(place));
  if (!found) throw new Error("There is no chromium on PATH.");
  return found;
}

let browser: Promise<Browser> | undefined;
afterAll(async () => (await browser)?.close());

export class Folder {
  readonly path: string;

  // Starts as a copy of a folder under samples/, or with the files given. It goes when the test ends.
  constructor(content: string | Record<string, string | object>) {
    const parent = fs.mkdtempSync(path.join(os.tmpdir(), "etho-editor-"));
    onTestFinished(() => fs.rmSync(parent, { recursive: true }));
    this.path = path.join(parent, typeof content === "string" ? path.basename(path.join(samples, content)) : "graphs");
    fs.mkdirSync(this.path);
    if (typeof content === "string") fs.cpSync(path.join(samples, content), this.path, { recursive: true });
    else for (const [name, text] of Object.entries(content)) this.write(name, text);
  }

  read(name: string) {
    return fs.readFileSync(path.join(this.path, name), "utf8");
  }

  write(name: string, content: string | object) {
    fs.writeFileSync(path.join(this.path, name), typeof content === "string" ? content : JSON.stringify(content));
  }

  // Runs a command of etho's here, to its end.
  etho(...args: string[]) {
    const { status, stdout, stderr } = spawnSync(program("etho"), args, { cwd: this.path, encoding: "utf8" });
    return { status, output: stdout + stderr };
  }
}

// Starts a program that serves the page, and waits for the address that it prints. It is stopped when the test ends.
export async function serve(name: string, args: string[], cwd: string, env: Record<string, string> = {}) {
  const child = spawn(program(name), args, { cwd, env: { ...process.env, ...env } });
  const ended = once(child, "close");
  const stop = async () => void (child.kill(), await ended);
  onTestFinished(stop);
  let output = "";
  const url = await new Promise<string>((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (chunk) => {
        const address = /(http:\S+)\s/.exec((output += chunk))?.[1];
        if (address) resolve(address);
      });
    }
    ended.then(() => reject(new Error(`${name} ended early: ${output}`)), reject);
  });
  return { url, stop };
}

// The test fails if the page throws, breaks its security policy, or asks anything of another server.
export async function openPage(url: string, options: BrowserContextOptions = {}): Promise<Page> {
  browser ??= chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });
  const context = await (await browser).newContext({ viewport: { width: 1440, height: 900 }, ...options });
  const page = await context.newPage();
  const faults: string[] = [];
  page.setDefaultTimeout(15_000);
  page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
  page.on("console", (message) => {
    if (message.text().includes("Content Security Policy")) faults.push(message.text());
  });
  context.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin) faults.push(`A request went to ${request.url()}`);
  });
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  await page.getByRole("tab", { name: "Text" }).waitFor();
  return page;
}

// Runs `etho edit FILE` in a new Folder, and opens its page.
export async function openEditor(
  content: ConstructorParameters<typeof Folder>[0],
  file = ".",
  options: BrowserContextOptions = {},
) {
  const folder = new Folder(content);
  const server = await serve("etho", ["edit", file, "--no-open", "--port", "0"], folder.path);
  return { folder, server, page: await openPage(server.url, options) };
}

export const node = (page: Page, id: string) => page.getByTestId(`rf__node-${id}`);

export const pin = (page: Page, id: string, port: string) => node(page, id).locator(`[data-handleid="${port}"]`);

export async function save(page: Page) {
  await page.keyboard.press("Control+s");
  await page
    .getByRole("status")
    .filter({ hasText: /^Saved / })
    .getByRole("button", { name: "Dismiss" })
    .click();
}
