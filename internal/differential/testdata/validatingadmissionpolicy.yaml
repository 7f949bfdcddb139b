apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: web}
spec:
  failurePolicy: Fail
  paramKind: {apiVersion: example.com/v1, kind: Limits}
  matchConstraints:
    matchPolicy: Equivalent
    resourceRules:
      - {apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments], resourceNames: [web]}
    excludeResourceRules:
      - {apiGroups: ["*"], apiVersions: ["*"], operations: [DELETE], resources: ["*"]}
  matchConditions: [{name: limited, expression: "has(params.max)"}]
  variables:
    - {name: replicas, expression: object.spec.replicas}
    - {name: few, expression: "variables.replicas <= params.max"}
  validations:
    - expression: variables.few
      message: too many replicas
      messageExpression: "'at most ' + string(params.max)"
      reason: Forbidden
    - expression: "authorizer.group('').resource('pods').check('create').allowed()"
  auditAnnotations: [{key: replicas, valueExpression: "string(variables.replicas)"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: web}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
  validations: [{expression: "object.metadata.name.matches('^[a-z]+$')"}]
