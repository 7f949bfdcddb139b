replicas: 2
global:
  team: retail
image:
  repository: example.com/shop
  tag: ""
  pullPolicy: IfNotPresent
service:
  type: ClusterIP
  port: 80
resources:
  requests:
    cpu: 100m
    memory: 64Mi
  limits:
    memory: 128Mi
env:
  MODE: fast
  WORKERS: 4
  PEER: "{{ .Release.Name }}-sessions"
tolerations:
  - key: spot
    operator: Exists
    effect: NoSchedule
podLabels:
  tier: front
probe:
  httpGet:
    path: /ready
    port: http
  periodSeconds: 5
sessions:
  enabled: true
  port: 6380
