apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: web}
spec:
  holderIdentity: web-0
  leaseDurationSeconds: 15
  leaseTransitions: 1
  renewTime: "2030-01-02T03:04:05.000000Z"
