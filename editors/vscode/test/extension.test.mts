// Uses the packaged extension as a person would. Each test leaves a screenshot in out/.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";

import { Workbench } from "./workbench.mts";

const editors = join(import.meta.dirname, "..", "..");
const code = new Workbench();

/** Its label and port start like those that are typed. */
const storePod = `apiVersion: v1
kind: Pod
metadata: {name: store, labels: {app: store-admin}}
spec: {containers: [{name: store, image: "store:1", ports: [{containerPort: 8080}]}]}
`;

before(async () => {
  const testdata = join(editors, "testdata");
  const samples = readdirSync(testdata, { recursive: true, encoding: "utf8" }).filter((file) => file.includes("."));
  await code.start(
    {
      ...Object.fromEntries(samples.map((file) => [file, readFileSync(join(testdata, file), "utf8")])),
      "misplaced.yaml": readFileSync(join(editors, "..", "examples", "misplaced.yaml"), "utf8"),
      "new.yaml": "",
      "typed.yaml": "",
      "later.json": "{}",
      "shop/kustomization.yaml": "namePrefix: live-\nresources: [account.yaml]\n",
      "shop/account.yaml": "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: web\n",
      "store.yaml": storePod,
      // If a workspace could choose the program, no test would get a server.
      ".vscode/settings.json": JSON.stringify({ "pulumi-k8s-lsp.server.path": "/no/such/program", "pulumi-k8s-lsp.kubernetesVersion": "1.34" }),
    },
    { "editor.codeActionsOnSave": { "source.fixAll.pulumi-k8s-lsp": "explicit" } },
  );
});
afterEach(async (t) => {
  await code.screenshot(t.name);
  await code.page.keyboard.press("Escape");
  await code.editor.locator(".monaco-hover:visible").waitFor({ state: "hidden" });
});
after(() => code.stop());

async function hover(line: number, column: number, text: string): Promise<void> {
  await code.goTo(line, column);
  await code.command("Show or Focus Hover");
  await code.page.locator(".monaco-hover:visible", { hasText: text }).waitFor();
}

/** Types at a person's pace, and accepts the completion that comes up by itself. */
async function complete(typed: string, label: string): Promise<void> {
  await code.page.keyboard.type(typed, { delay: 150 });
  await code.choose(".suggest-widget.visible", label);
}

void test("shows mistakes in a workspace that is not trusted", async () => {
  await code.open("misplaced.yaml");
  await code.squiggles("error", 2);
  await code.page.locator(".statusbar").getByText("Restricted Mode").waitFor();
  await code.page.locator(".statusbar").getByText("K8s 1.34").waitFor();
  await hover(23, 20, "misplaced-field");
});

void test("applies a quick fix, and the rest on save", async () => {
  await code.quickFix(15, 9, "Move");
  await code.squiggles("error", 1);
  const text = await code.save("misplaced.yaml", (saved) => /^ {12}initialDelaySeconds: 20$/m.test(saved));
  assert.match(text, /^ {2}replicas: 2 # survive a node failure$/m);
  await code.squiggles("error", 0);
});

void test("describes a field", async () => {
  await code.open("pod.yaml");
  await hover(8, 9, "Container image name");
});

void test("completes a key in a list item, then its value", async () => {
  await code.goTo(8, 20);
  await code.page.keyboard.press("Enter");
  await complete("imagePullP", "imagePullPolicy");
  await complete("", "Always");
  await code.save("pod.yaml", (saved) => saved.includes("      image: tool:1\n      imagePullPolicy: Always\n"));
});

void test("fixes a TypeScript program", async () => {
  await code.open("index.ts");
  await code.squiggles("error", 1);
  await code.quickFix(5, 5, "Move");
  await code.squiggles("error", 0);
  await code.save("index.ts", (saved) => /^ {4}replicas: 3,$/m.test(saved));
});

void test("fixes a Python program", async () => {
  await code.open("__main__.py");
  await code.squiggles("error", 1);
  await code.quickFix(6, 12, "Move");
  await code.squiggles("error", 0);
  await code.save("__main__.py", (saved) => /^ {4}"initial_delay_seconds": 15,$/m.test(saved));
});

void test("fixes a Go program", async () => {
  await code.open("main.go");
  await code.squiggles("error", 1);
  await code.quickFix(10, 28, "LoadBalancer");
  await code.squiggles("error", 0);
  await code.save("main.go", (saved) => saved.includes('pulumi.String("LoadBalancer")'));
});

void test("fixes a Terraform install", async () => {
  await code.open("main.tf");
  await code.squiggles("error", 1);
  await code.quickFix(2, 13, "Change to web");
  await code.squiggles("error", 0);
  await code.save("main.tf", (saved) => saved.includes('name  = "web"'));
});

void test("writes a Deployment, its Service and a Stack from nothing", async () => {
  await code.open("new.yaml");
  for (const kind of ["Deployment", "Service", "Stack"]) {
    await complete(kind, kind);
    await code.page.keyboard.press("Escape");
    await code.page.keyboard.press("Control+End");
    await code.page.keyboard.press("Enter");
    await code.page.keyboard.press("Shift+Home");
    await code.page.keyboard.type("---\n");
  }
  const text = await code.save("new.yaml", (saved) => saved.includes("kind: Stack"));
  assert.deepEqual(text.match(/^kind: .*/gm), ["kind: Deployment", "kind: Service", "kind: Stack"]);
  assert.match(text, /^ {6}containers:\n {8}- name: web\n {10}image: /m);
  await code.squiggles("error", 0);
});

void test("changes the Kubernetes version from the status bar", async () => {
  await code.page.locator(".statusbar").getByText("K8s 1.34").click();
  await code.page.locator(".quick-input-list").getByText("1.31").click();
  await code.page.locator(".statusbar").getByText("K8s 1.31").waitFor();
});

void test("says why the server cannot start, and recovers", async () => {
  await code.command("Pulumi K8s: Restart the Server");
  code.setMachineSettings({ "pulumi-k8s-lsp.server.path": join(code.home, "missing") });
  await code.page.locator(".notifications-toasts").getByText("missing does not exist").waitFor();
  await code.page.locator(".statusbar-item:has(.codicon-error)", { hasText: "K8s" }).waitFor();
  code.setMachineSettings({});
  await code.page.locator(".statusbar").getByText("K8s 1.31").waitFor();
});

void test("keeps a manifest that is typed key by key", async () => {
  const lines = ["apiVersion: v1", "kind: Service", "metadata:", "  name: store", "spec:", "  type: ClusterIP", "  selector:", "    app: store"];
  lines.push("  ports:", "    - port: 80", "      targetPort: 80");
  await code.open("store.yaml");
  await code.open("typed.yaml");
  await code.goTo(1, 1);
  for (const line of lines) {
    // The line's own indentation replaces the editor's.
    await code.page.keyboard.press("Shift+Home");
    await code.page.keyboard.type(line, { delay: 60 });
    // A person pauses here, which lets the suggestions come up.
    await code.page.waitForTimeout(400);
    await code.page.keyboard.press("Enter");
  }
  const saved = await code.save("typed.yaml", (text) => text.includes("targetPort"));
  assert.equal(saved.trimEnd(), lines.join("\n"));
});

void test("checks a file that becomes ours after it was opened", async () => {
  await code.open("later.json");
  await code.goTo(1, 2);
  await code.page.keyboard.insertText('"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "Bad_Name"}');
  await code.squiggles("error", 1);
});

void test("describes, hints and navigates in a chart", async () => {
  await code.open("worker.yaml");
  await code.page.locator(".view-line", { hasText: "stable-tool" }).waitFor();
  await hover(9, 32, "Which build to run");
  await code.page.keyboard.press("Escape");
  await code.goTo(4, 24);
  await code.page.keyboard.press("F12");
  await code.page.locator(".tab.active", { hasText: "_helpers.tpl" }).waitFor();
  await code.goTo(1, 39);
  await code.command("Peek References");
  await code.page.locator(".peekview-widget", { hasText: "References (3)" }).waitFor();
});

void test("completes in a chart, and marks the value that breaks an object", async () => {
  await code.open("worker.yaml");
  await code.goTo(9, 40);
  await complete("-{{ .Values.", "release");
  await code.save("chart/templates/worker.yaml", (saved) => saved.includes("-{{ .Values.release"));
  await code.open("values.yaml");
  await code.goTo(4, 1);
  await complete("  li", "limits");
  await code.page.keyboard.insertText("cpu: much");
  await code.squiggles("error", 1);
});

void test("shows a file's rendered objects beside it, and keeps them current", async () => {
  await code.open("account.yaml");
  await code.command("Pulumi K8s: Show the Rendered Objects");
  await code.page.locator(".view-line", { hasText: "live-web" }).waitFor();
  await code.goTo(4, 12);
  await code.page.keyboard.insertText("shop");
  await code.page.locator(".view-line", { hasText: "live-webshop" }).waitFor();
});
