import * as vscode from "vscode";

import { Server, name } from "./server";

interface Rendered {
  text: string;
  target: string;
  targets: string[];
}

const scheme = `${name}-rendered`;
const refreshDelayMs = 200;

/** Shows the objects of a file's target beside it, and keeps them current. */
export class Preview implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly server: Server;
  private readonly subscriptions: vscode.Disposable[];
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(server: Server) {
    this.server = server;
    this.subscriptions = [
      vscode.workspace.registerTextDocumentContentProvider(scheme, this),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (document.uri.scheme === "file") {
          this.refreshSoon();
        }
      }),
      // Files may have changed on disk while the user was elsewhere.
      vscode.window.onDidChangeWindowState(() => {
        this.refreshSoon();
      }),
    ];
  }

  async show(): Promise<void> {
    const source = vscode.window.activeTextEditor?.document.uri;
    if (!source || source.scheme === scheme) {
      return;
    }
    this.server.startOnce();
    const first = await this.render(source, "");
    if (!first) {
      void vscode.window.showErrorMessage("The Pulumi K8s server is not running.");
      return;
    }
    const target = first.targets.length > 1 ? await vscode.window.showQuickPick(first.targets, { title: "Target to render" }) : first.target;
    if (target === undefined) {
      return;
    }
    const title = (target === "" ? source.path : target).split("/").pop() ?? "";
    const uri = vscode.Uri.from({ scheme, path: `/${title} (rendered).yaml`, query: JSON.stringify([source.toString(), target]) });
    await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true, preview: true });
  }

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    const [source, target] = JSON.parse(uri.query) as [string, string];
    return (await this.render(vscode.Uri.parse(source), target))?.text ?? "# The Pulumi K8s server is not running.\n";
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.changed.dispose();
    for (const subscription of this.subscriptions) {
      subscription.dispose();
    }
  }

  private render(source: vscode.Uri, target: string): Promise<Rendered | undefined> {
    return this.server.execute<Rendered>("render", source, { target });
  }

  private refreshSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      for (const { uri } of vscode.workspace.textDocuments) {
        if (uri.scheme === scheme) {
          this.changed.fire(uri);
        }
      }
    }, refreshDelayMs);
  }
}
