import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type * as vscode from "vscode";

const manifestLanguages = ["yaml", "helm"];
const programLanguages = ["typescript", "typescriptreact", "javascript", "javascriptreact", "python", "go"];

/** The documents that may be ours; isOurs has the last word. */
export const selector: { scheme: string; language?: string; pattern?: string }[] = [
  ...[...manifestLanguages, ...programLanguages, "json"].map((language) => ({ scheme: "file", language })),
  ...manifestLanguages.map((language) => ({ scheme: "untitled", language })),
  // Without a Helm extension, a chart's helpers have no language of ours.
  { scheme: "file", pattern: "**/templates/**/*.tpl" },
  // Nor have Terraform's files, without an extension for that.
  { scheme: "file", pattern: "**/*.tf" },
];

/** Whether a document could hold Kubernetes objects. */
export function isOurs(document: vscode.TextDocument): boolean {
  const { uri, languageId } = document;
  if (uri.scheme === "file" && /\/templates\/.*\.tpl$/.test(uri.path)) {
    return true;
  }
  if (uri.scheme === "file" && uri.path.endsWith(".tf")) {
    return document.getText().includes('"helm_release"');
  }
  if (!selector.some(({ scheme, language }) => scheme === uri.scheme && language === languageId)) {
    return false;
  }
  if (languageId === "json") {
    return document.getText().includes('"apiVersion"');
  }
  return manifestLanguages.includes(languageId) || inPulumiProject(dirname(uri.fsPath));
}

function inPulumiProject(folder: string): boolean {
  const isProject = ["Pulumi.yaml", "Pulumi.yml", "Pulumi.json"].some((file) => existsSync(join(folder, file)));
  return isProject || (dirname(folder) !== folder && inPulumiProject(dirname(folder)));
}
