apiVersion: v1
kind: Node
metadata: {name: web}
spec:
  podCIDR: 10.1.0.0/24
  podCIDRs: [10.1.0.0/24, "2001:db8::/64"]
  taints:
    - {key: example.com/gpu, value: "true", effect: NoSchedule}
    - {key: example.com/gpu, effect: NoExecute}
status:
  capacity: {cpu: "4", pods: "110"}
  allocatable: {memory: 1Gi}
