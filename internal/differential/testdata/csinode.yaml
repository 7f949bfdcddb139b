apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: web}
spec:
  drivers:
    - {name: disk.example.com, nodeID: node-1, topologyKeys: [example.com/zone], allocatable: {count: 16}}
