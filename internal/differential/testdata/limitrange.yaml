apiVersion: v1
kind: LimitRange
metadata: {name: web}
spec:
  limits:
    - type: Container
      min: {cpu: 100m, memory: 64Mi}
      max: {cpu: "2", memory: 1Gi}
      default: {cpu: "1", example.com/gpu: "1"}
      defaultRequest: {cpu: 500m}
      maxLimitRequestRatio: {cpu: "4"}
    - {type: Pod, max: {cpu: "4"}}
    - {type: PersistentVolumeClaim, min: {storage: 1Gi}, max: {storage: 10Gi}}
