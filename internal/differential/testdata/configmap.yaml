apiVersion: v1
kind: ConfigMap
metadata:
  name: web
  labels: {app: web, example.com/tier: front}
  annotations: {example.com/note: any text at all}
  finalizers: [example.com/cleanup]
  ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, uid: "1", controller: true}]
data: {app.yaml: "port: 80", LOG_LEVEL: info}
binaryData: {logo.png: dGV4dA==}
immutable: true
