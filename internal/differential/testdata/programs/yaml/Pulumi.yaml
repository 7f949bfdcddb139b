name: shop
runtime: yaml
variables:
  labels:
    app: web
  port: 8080
  workers: "4"
resources:
  settings:
    type: kubernetes:core/v1:ConfigMap
    properties:
      data:
        workers: ${workers}
        debug: "false"
  web:
    type: kubernetes:apps/v1:Deployment
    properties:
      metadata:
        name: web
      spec:
        replicas: 2
        selector:
          matchLabels: ${labels}
        template:
          metadata:
            labels: ${labels}
          spec:
            hostNetwork: false
            containers:
              - name: web
                image: web:1
                imagePullPolicy: Always
                args: ["--fast"]
                ports:
                  - containerPort: ${port}
                env:
                  - name: RETRIES
                    value: "3"
                readinessProbe:
                  httpGet:
                    path: /ready
                    port: ${port}
                  periodSeconds: 5
                workingDir: /srv
            restartPolicy: Always
