apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: web}
rules:
  - {apiGroups: [""], resources: [pods, pods/log], resourceNames: [web], verbs: [get, list]}
