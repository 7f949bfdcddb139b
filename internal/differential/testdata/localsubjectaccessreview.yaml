apiVersion: authorization.k8s.io/v1
kind: LocalSubjectAccessReview
metadata: {namespace: default}
spec:
  groups: [staff]
  resourceAttributes: {verb: get, resource: pods, namespace: default}
