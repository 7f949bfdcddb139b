apiVersion: v1
kind: ResourceQuota
metadata: {name: web}
spec:
  hard: {requests.cpu: "4", limits.memory: 8Gi, services: "10", count/jobs.batch: "5", requests.example.com/gpu: "2"}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: web}
spec:
  hard: {pods: "10", cpu: "2"}
  scopes: [NotBestEffort, Terminating]
  scopeSelector:
    matchExpressions:
      - {scopeName: PriorityClass, operator: In, values: [high]}
      - {scopeName: NotTerminating, operator: Exists}
