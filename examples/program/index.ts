// This compiles, but Pulumi drops "replicas" from the pod spec, so only one pod runs.
import * as k8s from "@pulumi/kubernetes";

const labels = { app: "worker" };
const podSpec = {
  replicas: 3,
  containers: [{ name: "worker", image: "registry.example.com/worker:1.0" }],
};

new k8s.apps.v1.Deployment("worker", {
  spec: {
    selector: { matchLabels: labels },
    template: { metadata: { labels }, spec: podSpec },
  },
});
