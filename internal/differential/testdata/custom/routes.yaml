apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: front}
spec:
  gatewayClassName: shared
  listeners:
    - {name: http, port: 80, protocol: HTTP, hostname: shop.example.com}
    - name: https
      port: 443
      protocol: HTTPS
      tls: {mode: Terminate, certificateRefs: [{name: shop-tls}]}
      allowedRoutes: {namespaces: {from: All}}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
spec:
  parentRefs: [{name: front, sectionName: https}]
  hostnames: [shop.example.com]
  rules:
    - matches: [{path: {type: PathPrefix, value: /cart}, method: GET}]
      filters: [{type: RequestHeaderModifier, requestHeaderModifier: {add: [{name: tier, value: front}]}}]
      backendRefs: [{name: cart, port: 80, weight: 1}]
      timeouts: {request: 10s}
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: shop}
spec:
  hosts: [shop.example.com]
  http:
    - match: [{uri: {prefix: /cart}}]
      route: [{destination: {host: cart, subset: stable, port: {number: 80}}, weight: 100}]
      retries: {attempts: 3, perTryTimeout: 2s}
