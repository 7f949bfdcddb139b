apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  initContainers:
    - {name: setup, image: "setup:1", command: [sh, -c, "true"]}
  containers:
    - name: web
      image: web:1
      ports: [{name: http, containerPort: 8080, protocol: TCP}]
      env:
        - {name: MODE, value: live}
        - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
        - {name: TOKEN, valueFrom: {secretKeyRef: {name: web, key: token}}}
      envFrom: [{configMapRef: {name: web}}]
      resources: {requests: {cpu: 100m, memory: 64Mi}, limits: {memory: 128Mi}}
      readinessProbe: {httpGet: {path: /ready, port: http}, periodSeconds: 5}
      volumeMounts: [{name: settings, mountPath: /etc/web}]
      securityContext: {runAsUser: 1000, allowPrivilegeEscalation: false}
  volumes:
    - {name: settings, configMap: {name: web, items: [{key: app.yaml, path: app.yaml}]}}
    - {name: scratch, emptyDir: {}}
  tolerations: [{key: spot, operator: Exists, effect: NoSchedule}]
