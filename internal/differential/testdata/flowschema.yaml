apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: {name: web}
spec:
  priorityLevelConfiguration: {name: workload-low}
  matchingPrecedence: 500
  distinguisherMethod: {type: ByUser}
  rules:
    - subjects:
        - {kind: ServiceAccount, serviceAccount: {name: "*", namespace: shop}}
        - {kind: User, user: {name: ann}}
        - {kind: Group, group: {name: staff}}
      resourceRules:
        - {verbs: [get, list], apiGroups: [""], resources: [pods], namespaces: [shop]}
        - {verbs: ["*"], apiGroups: ["*"], resources: ["*"], clusterScope: true}
      nonResourceRules: [{verbs: [get], nonResourceURLs: [/healthz, /logs/*]}]
