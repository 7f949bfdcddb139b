apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: web}
spec:
  selectors: [{cel: {expression: "device.driver == 'gpu.example.com'"}}]
  config: [{opaque: {driver: gpu.example.com, parameters: {sharing: time}}}]
