import * as k8s from "@pulumi/kubernetes";

const labels = { app: "api" };
const pod = {
  replicas: 3,
  containers: [{ name: "api", image: "api:1" }],
};

new k8s.apps.v1.Deployment("api", {
  spec: {
    selector: { matchLabels: labels },
    template: { metadata: { labels }, spec: pod },
  },
});
