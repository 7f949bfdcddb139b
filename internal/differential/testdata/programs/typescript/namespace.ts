import * as k8s from "@pulumi/kubernetes";

export const space = new k8s.core.v1.Namespace("shop", { metadata: { name: "shop" } });
