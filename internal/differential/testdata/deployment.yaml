apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}}
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: web, image: "web:1"}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: rolling}
spec:
  minReadySeconds: 10
  progressDeadlineSeconds: 11
  revisionHistoryLimit: 3
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 150%, maxUnavailable: 0}}
  selector:
    matchLabels: {app: web}
    matchExpressions:
      - {key: tier, operator: In, values: [front, edge]}
      - {key: track, operator: NotIn, values: [canary]}
      - {key: team, operator: Exists}
      - {key: legacy, operator: DoesNotExist}
  template:
    metadata:
      labels: {app: web, tier: front, team: shop, track: stable}
      annotations: {container.apparmor.security.beta.kubernetes.io/web: runtime/default}
    spec:
      restartPolicy: Always
      hostNetwork: true
      securityContext: {appArmorProfile: {type: RuntimeDefault}}
      resources: {requests: {cpu: "1"}, limits: {memory: 1Gi}}
      containers:
        - {name: web, image: "web:1", ports: [{containerPort: 8080}], resources: {requests: {cpu: "1"}, limits: {memory: 1Gi}}}
      topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}, matchLabelKeys: [track]}
