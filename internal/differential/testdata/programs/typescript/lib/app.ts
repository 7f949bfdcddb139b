import * as pulumi from "@pulumi/pulumi";
import * as k8s from "@pulumi/kubernetes";
import { space } from "../namespace";

export class App extends pulumi.ComponentResource {
    private readonly tier = "front";

    constructor(name: string, { port, debug, memory = "64Mi" }: { port: number; debug?: boolean; memory?: string }) {
        super("shop:index:App", name);
        const labels = { app: name, tier: this.tier };
        const env = [{ name: "PORT", value: `${port}` }];
        if (debug) {
            env.push({ name: "DEBUG", value: "1" });
        }
        new k8s.apps.v1.Deployment(name, {
            metadata: { namespace: space.metadata.name },
            spec: {
                selector: { matchLabels: labels },
                template: {
                    metadata: { labels },
                    spec: { containers: [{ name, image: pulumi.interpolate`${name}:1`, env, ports: [{ containerPort: port }], resources: { limits: { memory } } }] },
                },
            },
        }, { parent: this });
    }
}
