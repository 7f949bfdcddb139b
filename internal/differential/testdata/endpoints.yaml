apiVersion: v1
kind: Endpoints
metadata: {name: web}
subsets:
  - addresses:
      - {ip: 192.0.2.1, hostname: web-0, nodeName: node-1, targetRef: {kind: Pod, name: web-0}}
    notReadyAddresses: [{ip: "2001:db8::2"}]
    ports:
      - {name: http, port: 80, protocol: TCP, appProtocol: http}
      - {name: dns, port: 53, protocol: UDP}
  - addresses: [{ip: 192.0.2.2}]
    ports: [{port: 80}]
