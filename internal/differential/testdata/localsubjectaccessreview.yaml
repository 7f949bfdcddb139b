apiVersion: authorization.k8s.io/v1
kind: LocalSubjectAccessReview
spec:
  groups: [staff]
  resourceAttributes: {verb: get, resource: pods, namespace: default}
