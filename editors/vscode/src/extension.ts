// Starts the server and forwards settings. It decides nothing about Kubernetes.
import * as vscode from "vscode";

import { askCluster } from "./cluster";
import { isOurs } from "./documents";
import { Preview } from "./preview";
import { Server, name } from "./server";
import { StatusItem } from "./status";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Pulumi K8s");
  const running = (server = new Server(context, log));
  const status = new StatusItem(running);
  const preview = new Preview(running);

  // The client library registers the server's own commands, so these need other names.
  const commands: Record<string, () => unknown> = {
    pickVersion: () => status.pickVersion(),
    fixAll: () => vscode.commands.executeCommand("editor.action.sourceAction", { kind: `source.fixAll.${name}`, apply: "first" }),
    showRendered: () => preview.show(),
    askCluster: () => askCluster(running, "checkCluster", "Checking against the cluster"),
    pullFromCluster: () => askCluster(running, "pullSchemas", "Pulling schemas"),
    restart: () => running.restart(),
    showLog: () => {
      log.show();
    },
  };

  // Most source and JSON files are not ours, so the server waits for one that is.
  const startFor = (document: vscode.TextDocument) => {
    if (isOurs(document)) {
      running.startOnce();
    }
  };
  context.subscriptions.push(
    log,
    status,
    preview,
    ...Object.entries(commands).map(([command, run]) => vscode.commands.registerCommand(`${name}.${command}`, run)),
    vscode.workspace.onDidOpenTextDocument(startFor),
    // A file becomes ours when it gains an apiVersion, or its folder a Pulumi project.
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      startFor(document);
    }),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration(`${name}.server.path`)) {
        await running.restart();
      }
    }),
  );
  vscode.workspace.textDocuments.forEach(startFor);
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
