import * as vscode from "vscode";

import { type Server, name } from "./server";

/** The answer to the server's status command. */
interface Status {
  kubernetesVersion: string;
  /** The settings file that chose the version, if one did. */
  kubernetesVersionFrom?: string;
  kubernetesVersions: string[];
  objects: number;
  unchecked: string[];
}

const quietMilliseconds = 200;

/** Shows the Kubernetes version beside a file that holds objects. */
export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("version", vscode.StatusBarAlignment.Right, 100);
  private readonly server: Server;
  private readonly subscriptions: vscode.Disposable[];
  private timer: NodeJS.Timeout | undefined;

  constructor(server: Server) {
    this.server = server;
    this.item.name = "Kubernetes Version";
    const updateSoon = () => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => void this.update(), quietMilliseconds);
    };
    this.subscriptions = [
      server.onDidChange(updateSoon),
      vscode.window.onDidChangeActiveTextEditor(updateSoon),
      vscode.languages.onDidChangeDiagnostics(updateSoon),
      vscode.workspace.onDidChangeConfiguration(updateSoon),
    ];
  }

  dispose(): void {
    clearTimeout(this.timer);
    vscode.Disposable.from(this.item, ...this.subscriptions).dispose();
  }

  async pickVersion(): Promise<void> {
    this.server.startOnce();
    const status = await this.ask();
    if (!status) {
      return;
    }
    const choices = status.kubernetesVersions.map((label) => ({ label, description: label === status.kubernetesVersion ? "in use" : "" }));
    const choice = await vscode.window.showQuickPick(choices, {
      title: "Kubernetes version to check against",
    });
    if (choice) {
      const target = vscode.workspace.workspaceFolders ? vscode.ConfigurationTarget.Workspace : vscode.ConfigurationTarget.Global;
      await vscode.workspace.getConfiguration(name).update("kubernetesVersion", choice.label, target);
      if (status.kubernetesVersionFrom && choice.label !== status.kubernetesVersion) {
        void vscode.window.showWarningMessage(`This file is still checked against ${status.kubernetesVersion}, which .pulumi-k8s-lsp.yaml sets.`);
      }
    }
  }

  private async ask(): Promise<Status | undefined> {
    // A request fails when the server stops, which is shown by other means.
    return this.server.execute<Status>("status", vscode.window.activeTextEditor?.document.uri).catch(() => undefined);
  }

  private async update(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    const status = await this.ask();
    if (editor !== vscode.window.activeTextEditor) {
      return;
    }
    if (this.server.failed) {
      this.show("$(error) K8s", "The Pulumi K8s server is not running. Click to start it.", "restart");
    } else if (status && status.objects > 0) {
      const lacking = status.unchecked.length > 0 ? `\nNot checked, for lack of a schema: ${status.unchecked.join(", ")}` : "";
      const text = `K8s ${status.kubernetesVersion}${lacking ? " $(info)" : ""}`;
      const origin = status.kubernetesVersionFrom ? ", which .pulumi-k8s-lsp.yaml sets." : ". Click to change.";
      this.show(text, `Checked against Kubernetes ${status.kubernetesVersion}${origin}${lacking}`, "pickVersion");
    } else {
      this.item.hide();
    }
  }

  /** The tooltip is a string, not Markdown, so a file's kinds stay text. */
  private show(text: string, tooltip: string, command: string): void {
    Object.assign(this.item, { text, tooltip, command: `${name}.${command}` });
    this.item.show();
  }
}
