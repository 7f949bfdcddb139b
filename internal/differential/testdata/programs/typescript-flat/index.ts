import * as k8s from "@pulumi/kubernetes";

const labels = { app: "web" };
const port = 8080;
const settings = { workers: "4", debug: "false" };

new k8s.core.v1.ConfigMap("settings", { data: settings });
new k8s.apps.v1.Deployment("web", {
    metadata: {
        name: "web",
        annotations: { next: `${port + 1}`, workers: settings.workers + 0 },
    },
    spec: {
        replicas: 2,
        selector: { matchLabels: labels },
        template: {
            metadata: { labels },
            spec: {
                hostNetwork: false,
                containers: [{
                    name: "web",
                    image: "web:1",
                    imagePullPolicy: "Always",
                    args: ["--fast"],
                    ports: [{ containerPort: port }],
                    env: [{ name: "RETRIES", value: "3" }],
                    readinessProbe: {
                        httpGet: {
                            path: "/ready",
                            port: 8080,
                        },
                        periodSeconds: 5,
                    },
                    workingDir: "/srv",
                }],
                restartPolicy: "Always",
            },
        },
    },
});
