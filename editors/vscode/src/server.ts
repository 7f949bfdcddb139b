import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { DidOpenTextDocumentNotification, ExecuteCommandRequest, LanguageClient, RevealOutputChannelOn, State } from "vscode-languageclient/node";

import { isOurs, selector } from "./documents";

/** The server's name, which starts the names of its settings and commands. */
export const name = "pulumi-k8s-lsp";

/** The server's process, across restarts. */
export class Server {
  private readonly context: vscode.ExtensionContext;
  private readonly log: vscode.OutputChannel;
  private readonly changed = new vscode.EventEmitter<void>();
  private client: LanguageClient | undefined;
  /** The latest start or stop. Each waits for the one before. */
  private transition: Promise<void> | undefined;

  /** Fires when the server starts or stops. */
  readonly onDidChange = this.changed.event;
  /** Whether the server should be running, but is not. */
  failed = false;

  constructor(context: vscode.ExtensionContext, log: vscode.OutputChannel) {
    this.context = context;
    this.log = log;
  }

  startOnce(): void {
    this.transition ??= this.start();
  }

  restart(): Promise<void> {
    return (this.transition = this.stop().then(() => this.start()));
  }

  async stop(): Promise<void> {
    await this.transition;
    const client = this.client;
    this.client = undefined;
    // A server that has died cannot be stopped, and need not be.
    await client?.dispose().catch(() => undefined);
  }

  /** Runs one of the server's commands. The result is undefined if the server is not running. */
  async execute<Result>(command: string, file: vscode.Uri | undefined, more: object = {}): Promise<Result | undefined> {
    await this.transition;
    if (!this.client?.isRunning()) {
      return undefined;
    }
    const args = file ? [{ uri: this.client.code2ProtocolConverter.asUri(file), ...more }] : [];
    return (await this.client.sendRequest(ExecuteCommandRequest.type, { command: `${name}.${command}`, arguments: args })) as Result;
  }

  private async start(): Promise<void> {
    try {
      const program = this.program();
      // The client library words a missing or foreign program badly, and retries it.
      const { stdout } = await promisify(execFile)(program, ["version"], { timeout: 20_000 });
      this.log.appendLine(`Starting ${program}: ${stdout.trim()}`);
      this.client = this.newClient(program);
      await this.client.start();
    } catch (error) {
      this.failed = true;
      this.changed.fire();
      void this.explain(error);
    }
  }

  private program(): string {
    const chosen = vscode.workspace.getConfiguration(name).get<string>("server.path", "");
    if (chosen === "") {
      return this.context.asAbsolutePath(join("bin", process.platform === "win32" ? `${name}.exe` : name));
    }
    const path = chosen.startsWith("~/") ? join(homedir(), chosen.slice(2)) : chosen;
    // A relative path could find a program that a stranger's repository holds.
    if (!isAbsolute(path)) {
      throw new Error(`${name}.server.path must be an absolute path, but is "${chosen}"`);
    }
    return path;
  }

  private newClient(program: string): LanguageClient {
    const opened = new WeakSet<vscode.TextDocument>();
    const client = new LanguageClient(
      name,
      "Pulumi K8s",
      { command: program, args: ["serve", "--stdio"] },
      {
        documentSelector: selector,
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        initializationOptions: () => vscode.workspace.getConfiguration(name),
        middleware: {
          didOpen: async (document, next) => {
            if (isOurs(document)) {
              opened.add(document);
              await next(document);
            }
          },
          didChange: async (change, next) => {
            if (opened.has(change.document)) {
              await next(change);
            } else if (isOurs(change.document)) {
              opened.add(change.document);
              await client.sendNotification(DidOpenTextDocumentNotification.type, client.code2ProtocolConverter.asOpenTextDocumentParams(change.document));
            }
          },
          didClose: async (document, next) => {
            if (opened.delete(document)) {
              await next(document);
            }
          },
        },
      },
    );
    client.registerFeature({
      fillClientCapabilities(capabilities) {
        capabilities.experimental = { suggestCommand: "editor.action.triggerSuggest" };
        // This client pulls only for the visible documents, and later than the server would push.
        delete capabilities.textDocument?.diagnostic;
      },
      initialize: () => undefined,
      clear: () => undefined,
      getState: () => ({ kind: "static" }),
    });
    client.onDidChangeState(({ newState }) => {
      this.failed = newState === State.Stopped && this.client === client;
      this.changed.fire();
    });
    return client;
  }

  private async explain(error: unknown): Promise<void> {
    const { code, path, message } = error as NodeJS.ErrnoException;
    const causes: Record<string, string> = { ENOENT: "does not exist", EACCES: "may not be run", ENOEXEC: "is built for another system" };
    const cause = causes[code ?? ""];
    const text = `The Pulumi K8s server cannot start: ${cause && path ? `${path} ${cause}` : message.trim()}.`;
    this.log.appendLine(text);
    const choice = await vscode.window.showErrorMessage(text, "Open Settings", "Show Log");
    if (choice === "Open Settings") {
      await vscode.commands.executeCommand("workbench.action.openSettings", `${name}.server.path`);
    } else if (choice === "Show Log") {
      this.log.show();
    }
  }
}
