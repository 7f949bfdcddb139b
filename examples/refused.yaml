# This matches the schema, and the API server refuses it all the same.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: search
spec:
  selector:
    matchLabels:
      app: search
  template:
    metadata:
      labels:
        app: search-api
    spec:
      containers:
        - name: search
          image: registry.example.com/search:5.1
          volumeMounts:
            - name: indexes
              mountPath: /var/lib/search
      volumes:
        - name: index
          emptyDir: {}
