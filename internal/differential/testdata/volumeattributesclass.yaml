apiVersion: storage.k8s.io/v1
kind: VolumeAttributesClass
metadata: {name: web}
driverName: disk.example.com
parameters: {iops: "3000"}
