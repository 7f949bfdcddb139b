apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  template:
    spec:
      containers:
        - name: web
          args: null
          env:
            - name: PORT
              value: "9090"
            - name: REGION
              value: north
          resources:
            requests:
              memory: 128Mi
