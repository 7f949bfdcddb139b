apiVersion: batch/v1
kind: CronJob
metadata: {name: web}
spec:
  schedule: "*/5 * * * *"
  timeZone: Etc/UTC
  jobTemplate:
    spec:
      template:
        metadata: {labels: {app: web}}
        spec:
          restartPolicy: OnFailure
          containers: [{name: web, image: "web:1"}]
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: report}
spec:
  schedule: 0,30 8-18/2 ? JAN-JUN mon-fri
  timeZone: America/New_York
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 60
  failedJobsHistoryLimit: 0
  jobTemplate:
    metadata: {labels: {app: report}}
    spec:
      completionMode: Indexed
      completions: 2
      template:
        spec:
          restartPolicy: OnFailure
          containers: [{name: report, image: "report:1"}]
