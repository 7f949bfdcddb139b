apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: web}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
subjects:
  - {kind: ServiceAccount, name: web, namespace: shop}
  - {kind: User, name: ann@example.com, apiGroup: rbac.authorization.k8s.io}
  - {kind: Group, name: "system:authenticated"}
