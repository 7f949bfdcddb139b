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
---
apiVersion: batch/v1
kind: Job
metadata: {name: indexed}
spec:
  completionMode: Indexed
  completions: 10
  parallelism: 3
  backoffLimitPerIndex: 1
  maxFailedIndexes: 10
  ttlSecondsAfterFinished: 60
  managedBy: example.com/queue
  podReplacementPolicy: Failed
  podFailurePolicy:
    rules:
      - {action: FailIndex, onExitCodes: {containerName: work, operator: In, values: [1, 42]}}
      - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}
  successPolicy: {rules: [{succeededIndexes: "0,2-4,9", succeededCount: 5}, {succeededCount: 10}]}
  template:
    metadata: {labels: {job-name: indexed}}
    spec:
      restartPolicy: Never
      containers: [{name: work, image: "work:1"}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: manual}
spec:
  manualSelector: true
  selector: {matchLabels: {app: work}}
  template:
    metadata: {labels: {app: work}}
    spec:
      restartPolicy: OnFailure
      containers: [{name: work, image: "work:1"}]
