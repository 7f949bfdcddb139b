apiVersion: v1
kind: Event
metadata: {name: web, namespace: default}
involvedObject: {kind: Pod, name: web, namespace: default}
reason: Started
message: It runs.
type: Normal
count: 1
---
apiVersion: v1
kind: Event
metadata: {name: web, namespace: default}
involvedObject: {kind: Node, name: web}
eventTime: "2030-01-02T03:04:05.000000Z"
reportingComponent: example.com/agent
reportingInstance: agent-1
action: Start
reason: Started
---
apiVersion: events.k8s.io/v1
kind: Event
metadata: {name: web, namespace: default}
regarding: {kind: Pod, name: web, namespace: default}
eventTime: "2030-01-02T03:04:05.000000Z"
series: {count: 2, lastObservedTime: "2030-01-02T03:04:06.000000Z"}
reportingController: example.com/agent
reportingInstance: agent-1
action: Start
reason: Started
note: It runs.
type: Normal
