// Runs real VS Code, as code-server on loopback, and drives it in Chromium.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Browser, type Locator, type Page, chromium } from "playwright-core";

const output = join(import.meta.dirname, "..", "out");
const patience = 45_000;

const quietSettings = {
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.editor.enablePreview": false,
  "security.workspace.trust.startupPrompt": "never",
  "security.workspace.trust.banner": "never",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "editor.wordBasedSuggestions": "off",
  "files.autoSave": "off",
  "extensions.ignoreRecommendations": true,
  "json.schemaDownload.enable": false,
  "typescript.validate.enable": false,
  "typescript.disableAutomaticTypeAcquisition": true,
};

export class Workbench {
  readonly home = mkdtempSync(join(tmpdir(), "vscode-"));
  readonly folder = join(this.home, "shop");
  page!: Page;
  private browser: Browser | undefined;
  private server: ChildProcess | undefined;

  /** Installs the packaged extension, and opens a folder of files, which is not trusted. */
  async start(files: Record<string, string>, settings: object): Promise<void> {
    for (const [path, text] of Object.entries(files)) {
      write(join(this.folder, path), text);
    }
    write(join(this.home, "data/User/settings.json"), JSON.stringify({ ...quietSettings, ...settings }));
    this.setMachineSettings({});
    const env = { ...process.env, EXTENSIONS_GALLERY: "{}", XDG_CONFIG_HOME: this.home, XDG_DATA_HOME: this.home };
    const places = ["--user-data-dir", join(this.home, "data"), "--extensions-dir", join(this.home, "extensions")];
    const vsix = join(output, `pulumi-k8s-lsp-${process.platform}-${process.arch}.vsix`);
    execFileSync("code-server", [...places, "--install-extension", vsix], { env });

    const flags = ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-telemetry", "--disable-update-check"];
    // In a group of its own, so that its children can be stopped with it.
    this.server = spawn("code-server", [...places, ...flags], { env, detached: true, stdio: ["ignore", "pipe", "inherit"] });
    let log = "";
    this.server.stdout?.on("data", (chunk: Buffer) => (log += chunk.toString()));
    this.browser = await chromium.launch({ executablePath: onPath("chromium") });
    const address = await until("code-server listens", () => /listening on (http:\S+)/.exec(log)?.[1]);

    this.page = await this.browser.newPage({ viewport: { width: 1100, height: 640 } });
    this.page.setDefaultTimeout(patience);
    await this.page.goto(`${address}?folder=${encodeURIComponent(this.folder)}`);
    await this.page.locator(".explorer-folders-view").waitFor({ timeout: 3 * patience });
  }

  async stop(): Promise<void> {
    await this.browser?.close();
    if (this.server?.pid !== undefined && this.server.exitCode === null) {
      const exited = once(this.server, "exit");
      process.kill(-this.server.pid, "SIGKILL");
      await exited;
    }
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  setMachineSettings(settings: object): void {
    write(join(this.home, "data/Machine/settings.json"), JSON.stringify(settings));
  }

  get editor(): Locator {
    return this.page.locator(".editor-instance .monaco-editor").first();
  }

  async open(file: string): Promise<void> {
    await this.page.keyboard.press("Control+p");
    await this.page.locator(".quick-input-box input").fill(file);
    await this.page.locator(".quick-input-list .monaco-list-row", { hasText: file }).first().click();
    await this.page.locator(`.monaco-editor.focused[data-uri$="/${file}"]`).waitFor();
  }

  async command(title: string): Promise<void> {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(`>${title}`);
    await this.choose(".quick-input-list", title);
  }

  /** Presses Enter once the list's selected row has the text. */
  async choose(list: string, text: string): Promise<void> {
    await this.page.locator(`${list} .monaco-list-row.focused`, { hasText: text }).waitFor();
    await this.page.keyboard.press("Enter");
  }

  async goTo(line: number, column: number): Promise<void> {
    await this.page.keyboard.press("Control+g");
    await this.page.locator(".quick-input-box input").fill(`:${line}:${column}`);
    await this.choose(".quick-input-list", `line ${line}`);
    await this.page.locator(".quick-input-widget").waitFor({ state: "hidden" });
    await this.page.locator(".statusbar").getByText(`Ln ${line}, Col ${column}`).waitFor();
    await this.page.locator(".editor-instance .monaco-editor.focused").waitFor();
  }

  async quickFix(line: number, column: number, title: string): Promise<void> {
    await this.goTo(line, column);
    const fixes = this.page.locator(".action-widget .monaco-list-row.focused");
    const refusal = this.editor.locator(".monaco-editor-overlaymessage");
    // VS Code also asks by itself after the cursor moves, which can cancel our question.
    await until("the quick fixes show", async () => {
      await this.page.keyboard.press("Control+.");
      await fixes.or(refusal).first().waitFor();
      if (await fixes.isVisible()) {
        return true;
      }
      await this.page.keyboard.press("Escape");
      await refusal.waitFor({ state: "hidden" });
      return false;
    });
    await this.choose(".action-widget", title);
  }

  async squiggles(severity: "error" | "warning", count: number): Promise<void> {
    await until(`${count} ${severity} squiggles show`, async () => (await this.editor.locator(`.squiggly-${severity}`).count()) === count);
  }

  /** Saves the open file, and returns its text once that passes the test. */
  async save(file: string, isDone: (text: string) => boolean): Promise<string> {
    return until(`${file} is saved as expected`, async () => {
      await this.page.keyboard.press("Control+s");
      const text = readFileSync(join(this.folder, file), "utf8");
      return isDone(text) && text;
    });
  }

  async screenshot(name: string): Promise<void> {
    await this.page.screenshot({ path: join(output, `${name.replace(/\W+/g, "-")}.png`) });
  }
}

async function until<T>(what: string, probe: () => T | false | undefined | Promise<T | false>): Promise<T> {
  for (const deadline = Date.now() + patience; Date.now() < deadline;) {
    const found = await probe();
    if (found) {
      return found;
    }
    await sleep(200);
  }
  throw new Error(`timed out waiting until ${what}`);
}

function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

function onPath(program: string): string {
  const found = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, program)).find(existsSync);
  if (!found) {
    throw new Error(`${program} is not on PATH`);
  }
  return found;
}
