apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: web}
spec:
  podSelector: {matchLabels: {app: db}}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector: {matchExpressions: [{key: app, operator: In, values: [web]}]}
          namespaceSelector: {}
        - ipBlock: {cidr: 192.0.0.0/16, except: [192.0.2.0/24]}
      ports:
        - {protocol: TCP, port: 5432, endPort: 5440}
        - {port: metrics}
  egress:
    - to: [{ipBlock: {cidr: "2001:db8::/32"}}]
      ports: [{protocol: UDP}]
