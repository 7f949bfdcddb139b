apiVersion: batch/v1
kind: Job
metadata: {name: web}
spec:
  completions: 2
  backoffLimit: 3
  template:
    metadata: {labels: {app: web}}
    spec:
      restartPolicy: Never
      containers: [{name: web, image: "web:1"}]
