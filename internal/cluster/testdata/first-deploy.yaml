# Everything here is new, and needs only what else is here.
apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: Namespace, metadata: {name: fresh}}
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: db, namespace: fresh}}
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: db, namespace: default}}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: urgent}, value: 10}
  - {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: kata}, handler: kata}
  - {apiVersion: v1, kind: Service, metadata: {name: db}, spec: {type: NodePort, selector: {app: db}, ports: [{port: 5432}]}}
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db, namespace: fresh}
    spec: &spec
      serviceName: db
      selector: {matchLabels: {app: db}}
      template:
        metadata: {labels: {app: db}}
        spec:
          serviceAccountName: db
          priorityClassName: urgent
          runtimeClassName: kata
          containers:
            - name: db
              image: db:1
              resources: {limits: {cpu: 0.5, memory: 0.5Gi}}
              env: [{name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
              volumeMounts: [{name: data, mountPath: /data}]
      volumeClaimTemplates:
        - metadata: {name: data}
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db, namespace: default}, spec: *spec}
  - apiVersion: batch/v1
    kind: CronJob
    metadata: {name: backup}
    spec:
      schedule: "@daily"
      jobTemplate:
        spec: &job
          template: {spec: {restartPolicy: Never, containers: [{name: backup, image: "backup:1"}]}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: migrate}, spec: *job}
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata: {name: agent}
    spec:
      selector: {matchLabels: {app: agent}}
      template: {metadata: {labels: {app: agent}}, spec: {containers: [{name: agent, image: agent}]}}
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: gadgets.example.com}
    spec:
      group: example.com
      scope: Cluster
      names: {kind: Gadget, plural: gadgets}
      versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
  - {apiVersion: example.com/v1, kind: Gadget, metadata: {name: first}}
