{apiVersion: v1, kind: Namespace, metadata: {name: baseline, labels: {pod-security.kubernetes.io/enforce: baseline}}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: restricted, labels: {pod-security.kubernetes.io/enforce: restricted}}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: limited, labels: {}}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: policed, labels: {policed: "true"}}}
---
apiVersion: v1
kind: LimitRange
metadata: {name: sizes, namespace: limited}
spec:
  limits:
    - {type: Container, min: {cpu: 100m}, max: {cpu: "2", memory: 512Mi}, default: {cpu: 500m, memory: 128Mi}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: bounds, namespace: policed}, data: {replicas: "2"}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: pods}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
  variables:
    - {name: all, expression: "object.spec.containers + object.spec.?initContainers.orValue([])"}
  validations:
    - expression: variables.all.all(c, c.imagePullPolicy != "Always" && has(c.resources))
    - expression: "!has(object.spec.hostNetwork) && object.spec.terminationGracePeriodSeconds <= 60"
    - expression: variables.all.all(c, c.?ports.orValue([]).all(p, p.protocol == "TCP"))
    - expression: variables.all.all(c, quantity(c.resources.?requests.?memory.orValue("0")).isLessThan(quantity("1Gi")))
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: pods}
spec:
  policyName: pods
  validationActions: [Deny]
  matchResources: {namespaceSelector: {matchLabels: {policed: "true"}}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: deployments}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: ["apps"], apiVersions: [v1], operations: [CREATE], resources: [deployments]}]
  paramKind: {apiVersion: v1, kind: ConfigMap}
  validations:
    - expression: object.spec.replicas <= int(params.data.replicas)
    - expression: object.spec.strategy.type == "RollingUpdate"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: deployments}
spec:
  policyName: deployments
  validationActions: [Deny]
  matchResources: {namespaceSelector: {matchLabels: {policed: "true"}}}
  paramRef: {name: bounds, parameterNotFoundAction: Deny}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: services}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [services]}]
  matchConditions:
    - {name: unmarked, expression: "!('exempt' in object.metadata.?labels.orValue({}))"}
  validations:
    - expression: object.spec.type == "ClusterIP"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: services}
spec:
  policyName: services
  validationActions: [Deny]
  matchResources: {namespaceSelector: {matchLabels: {policed: "true"}}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: ready}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [serviceaccounts]}]
  validations: [{expression: "false", message: ready now}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: ready}
spec:
  policyName: ready
  validationActions: [Deny]
  matchResources: {namespaceSelector: {matchLabels: {policed: "true"}}}
