apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: web}
spec:
  devices:
    requests:
      - name: gpu
        exactly:
          deviceClassName: gpu.example.com
          allocationMode: ExactCount
          count: 2
          selectors: [{cel: {expression: "device.attributes['gpu.example.com'].model == 'a'"}}]
      - name: nic
        firstAvailable:
          - {name: fast, deviceClassName: nic.example.com, allocationMode: All}
          - {name: slow, deviceClassName: nic.example.com}
    constraints: [{requests: [gpu, nic/fast], matchAttribute: example.com/numa}]
    config: [{requests: [gpu], opaque: {driver: gpu.example.com, parameters: {sharing: time}}}]
