apiVersion: authorization.k8s.io/v1
kind: SelfSubjectRulesReview
spec: {namespace: shop}
