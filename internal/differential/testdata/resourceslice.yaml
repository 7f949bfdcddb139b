apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: web}
spec:
  driver: gpu.example.com
  nodeName: node-1
  pool: {name: rack-1/node-1, generation: 1, resourceSliceCount: 1}
  devices:
    - name: gpu-0
      attributes: {model: {string: a}, example.com/numa: {int: 0}, firmware: {version: 1.2.3}, shared: {bool: true}}
      capacity: {memory: {value: 16Gi}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: web}
spec:
  driver: nic.example.com
  nodeSelector: {nodeSelectorTerms: [{matchExpressions: [{key: rack, operator: Exists}]}]}
  pool: {name: rack-1, generation: 0, resourceSliceCount: 2}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: web}
spec:
  driver: gpu.example.com
  allNodes: true
  pool: {name: rack-1, resourceSliceCount: 1}
  devices:
    - name: gpu-0
      taints: [{key: example.com/hot, effect: NoSchedule}]
      bindingConditions: [Attached]
      bindingFailureConditions: [Lost]
      allowMultipleAllocations: true
      capacity:
        memory: {value: 16Gi, requestPolicy: {default: 2Gi, validRange: {min: 1Gi, max: 8Gi}}}
        lanes: {value: "8", requestPolicy: {default: "2", validValues: ["1", "2", "4"]}}
