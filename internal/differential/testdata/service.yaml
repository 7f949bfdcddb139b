apiVersion: v1
kind: Service
metadata: {name: web, annotations: {service.kubernetes.io/topology-mode: Auto}}
spec:
  selector: {app: web}
  ports:
    - {name: http, port: 80, targetPort: http, protocol: TCP, appProtocol: http}
    - {name: dns, port: 53, targetPort: 5353, protocol: UDP}
  sessionAffinity: ClientIP
  sessionAffinityConfig: {clientIP: {timeoutSeconds: 600}}
  internalTrafficPolicy: Local
  trafficDistribution: PreferClose
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  type: LoadBalancer
  selector: {app: web}
  ports:
    - {name: http, port: 80, nodePort: 30080}
    - {name: https, port: 443, nodePort: 30443}
  externalTrafficPolicy: Local
  healthCheckNodePort: 30090
  allocateLoadBalancerNodePorts: true
  loadBalancerClass: example.com/internal
  loadBalancerIP: 192.0.2.9
  loadBalancerSourceRanges: [192.0.2.0/24, "2001:db8::/64"]
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  type: NodePort
  clusterIP: 10.96.3.4
  clusterIPs: [10.96.3.4]
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  externalIPs: [192.0.2.7]
  ports: [{port: 80}]
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  clusterIP: None
  ipFamilies: [IPv6, IPv4]
  ipFamilyPolicy: RequireDualStack
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  clusterIP: None
  selector: {app: db}
  ports: [{port: 5432}]
  publishNotReadyAddresses: true
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  type: ExternalName
  externalName: db.example.com
