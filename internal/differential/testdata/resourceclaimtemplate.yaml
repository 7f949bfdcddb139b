apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: web}
spec:
  metadata: {labels: {app: web}}
  spec:
    devices:
      requests: [{name: gpu, exactly: {deviceClassName: gpu.example.com}}]
