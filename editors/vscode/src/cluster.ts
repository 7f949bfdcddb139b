import * as vscode from "vscode";

import { Server } from "./server";

interface Outcome {
  message: string;
  complete: boolean;
}

/** Runs one of the server's commands that talk to a cluster, and shows how it went. */
export async function askCluster(server: Server, command: string, title: string): Promise<void> {
  server.startOnce();
  try {
    const outcome = await vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title }, () =>
      server.execute<Outcome>(command, vscode.window.activeTextEditor?.document.uri),
    );
    if (!outcome) {
      void vscode.window.showErrorMessage("The Pulumi K8s server is not running.");
    } else if (outcome.complete) {
      void vscode.window.showInformationMessage(outcome.message);
    } else {
      void vscode.window.showErrorMessage(outcome.message);
    }
  } catch (error) {
    void vscode.window.showErrorMessage(`${title} failed: ${(error as Error).message}`);
  }
}
