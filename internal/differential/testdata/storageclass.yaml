apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: web}
provisioner: disk.example.com
parameters: {type: ssd}
reclaimPolicy: Retain
volumeBindingMode: WaitForFirstConsumer
allowedTopologies:
  - matchLabelExpressions:
      - {key: topology.kubernetes.io/zone, values: [east, west]}
      - {key: example.com/rack, values: [a]}
