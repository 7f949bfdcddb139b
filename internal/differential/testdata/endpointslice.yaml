apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: web}
addressType: IPv4
endpoints:
  - addresses: [192.0.2.1]
    conditions: {ready: true}
    hostname: web-0
    nodeName: node-1
    zone: east
    hints: {forZones: [{name: east}], forNodes: [{name: node-1}]}
ports:
  - {name: http, port: 80, protocol: TCP, appProtocol: http}
  - {port: 53, protocol: UDP}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: web}
addressType: IPv6
endpoints: [{addresses: ["2001:db8::1"]}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: web}
addressType: FQDN
endpoints: [{addresses: [db.example.com]}]
