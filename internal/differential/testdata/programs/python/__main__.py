import pulumi_kubernetes as k8s

labels = {"app": "web"}
port = 8080
settings = {"workers": "4", "debug": "false"}

k8s.core.v1.ConfigMap("settings", data=settings)
k8s.apps.v1.Deployment(
    "web",
    metadata={"name": "web", "annotations": {"port": f"{port}", "workers": settings["workers"]}},
    spec=k8s.apps.v1.DeploymentSpecArgs(
        replicas=2,
        selector={"match_labels": labels},
        template={
            "metadata": {"labels": labels},
            "spec": {
                "host_network": False,
                "containers": [k8s.core.v1.ContainerArgs(
                    name="web",
                    image="web:1",
                    image_pull_policy="Always",
                    args=["--fast"],
                    ports=[{"container_port": port}],
                    env=[{"name": "RETRIES", "value": "3"}],
                    readiness_probe={
                        "http_get": {
                            "path": "/ready",
                            "port": 8080,
                        },
                        "period_seconds": 5,
                    },
                    working_dir="/srv",
                )],
                "restartPolicy": "Always",
            },
        },
    ),
)
