# Once the cluster is ready, it refuses the first two, accepts the third and changes the last.
{apiVersion: v1, kind: Pod, metadata: {name: a, labels: {app: audited}}, spec: {containers: [{name: a, image: "a:1"}]}}
---
{apiVersion: v1, kind: Secret, metadata: {name: b, namespace: meshed, annotations: {ask: echo}}}
---
{apiVersion: example.com/v1, kind: Widget, metadata: {name: c}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: d, labels: {tier: batch}}
spec:
  selector: {matchLabels: {app: d}}
  template: {metadata: {labels: {app: d}}, spec: {containers: [{name: d, image: "d:1"}]}}
