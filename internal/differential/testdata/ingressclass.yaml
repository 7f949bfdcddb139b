apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: web}
spec:
  controller: example.com/ingress
  parameters: {apiGroup: example.com, kind: Settings, name: web, scope: Namespace, namespace: edge}
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: web}
spec:
  controller: example.com/ingress
  parameters: {kind: Settings, name: web}
