apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: web}
spec:
  policyName: replicas
  validationActions: [Deny, Audit]
  paramRef: {name: limits, namespace: guard, parameterNotFoundAction: Deny}
  matchResources: {objectSelector: {matchLabels: {guarded: "true"}}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: web}
spec:
  policyName: replicas
  validationActions: [Warn]
  paramRef: {selector: {}, parameterNotFoundAction: Allow}
