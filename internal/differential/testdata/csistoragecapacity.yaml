apiVersion: storage.k8s.io/v1
kind: CSIStorageCapacity
metadata: {name: web}
storageClassName: fast
capacity: 1Ti
maximumVolumeSize: 1Gi
nodeTopology: {matchLabels: {example.com/zone: east}}
