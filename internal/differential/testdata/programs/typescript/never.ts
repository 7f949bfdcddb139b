import * as k8s from "@pulumi/kubernetes";

export const unused = new k8s.core.v1.ConfigMap("never");
