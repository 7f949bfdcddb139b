apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "example:Reader"}
rules:
  - {apiGroups: [apps], resources: ["*"], verbs: ["*"]}
  - {nonResourceURLs: [/metrics], verbs: [get]}
aggregationRule:
  clusterRoleSelectors: [{matchLabels: {example.com/aggregate: "true"}}]
