import pulumi_kubernetes as k8s

probe = {
    "http_get": {
        "port": 8080,
        "initial_delay_seconds": 15,
    },
}

k8s.core.v1.Pod("worker", spec={"containers": [{"name": "worker", "image": "worker:1", "readiness_probe": probe}]})
