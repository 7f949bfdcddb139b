apiVersion: networking.k8s.io/v1
kind: ServiceCIDR
metadata: {name: web}
spec:
  cidrs: [10.97.0.0/16, "2001:db8::/112"]
