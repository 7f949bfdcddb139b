apiVersion: authorization.k8s.io/v1
kind: SubjectAccessReview
spec:
  user: ann
  resourceAttributes:
    verb: list
    resource: pods
    labelSelector: {requirements: [{key: app, operator: In, values: [web]}]}
    fieldSelector: {rawSelector: spec.nodeName=node-1}
