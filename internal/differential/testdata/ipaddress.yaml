apiVersion: networking.k8s.io/v1
kind: IPAddress
metadata: {name: 10.96.9.9}
spec:
  parentRef: {group: example.com, resource: gateways, namespace: edge, name: web}
