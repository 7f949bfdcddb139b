import * as pulumi from "@pulumi/pulumi";
import * as k8s from "@pulumi/kubernetes";
import { App, sizes } from "./lib";
import { unused } from "./never";
import "./namespace";

const debug = new pulumi.Config().getBoolean("debug");
["web", "api"].forEach((name, i) => new App(name, { port: 8080 + i, debug, ...(i > 0 ? { memory: "1Gi" } : {}) }));

const finalizers = ["a/first"];
finalizers.push(`a/${"second"}`);
for (const [name, size] of Object.entries(sizes)) {
    finalizers.push("a/" + name);
    new k8s.core.v1.Secret(name, { metadata: { labels: { size, gone: undefined as any } } });
}
new k8s.core.v1.ConfigMap("settings", { metadata: { finalizers }, data: { count: String(finalizers.length), on: `${true}` } });
new k8s.apiextensions.CustomResource("widget", { apiVersion: "example.com/v1", kind: "Widget", spec: { size: 0x10, parts: [{ name: "a" }] } });
