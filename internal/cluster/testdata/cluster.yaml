# What the test cluster holds before anything is asked of it.
apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: Namespace, metadata: {name: team, annotations: {scheduler.alpha.kubernetes.io/node-selector: pool=gpu}}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: limited}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: rationed}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: meshed, labels: {mesh: enabled}}}
  - apiVersion: v1
    kind: Namespace
    metadata: {name: strict, labels: {pod-security.kubernetes.io/enforce: baseline}}
  - {apiVersion: v1, kind: Node, metadata: {name: a, labels: {disk: ssd}}}
  - {apiVersion: v1, kind: Node, metadata: {name: b, labels: {pool: gpu, zone: east, sandbox: gvisor}}}
  - {apiVersion: v1, kind: ResourceQuota, metadata: {name: ration, namespace: rationed}, spec: {hard: {pods: "0"}}}
  - {apiVersion: v1, kind: Secret, metadata: {name: stored}, stringData: {other: stored-password}}
  - apiVersion: v1
    kind: LimitRange
    metadata: {name: usual, namespace: limited}
    spec:
      limits: [{type: Container, default: {cpu: 500m}, defaultRequest: {cpu: 100m}, max: {cpu: "2"}}]
  - apiVersion: node.k8s.io/v1
    kind: RuntimeClass
    metadata: {name: sandbox}
    handler: runsc
    overhead: {podFixed: {memory: 64Mi}}
    scheduling: {nodeSelector: {sandbox: gvisor}, tolerations: [{key: sandbox, operator: Exists}]}
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: reader}}
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata: {name: reader}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: pulumi-k8s-lsp}
    subjects: [{kind: ServiceAccount, name: reader, namespace: default}]
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {kind: Widget, plural: widgets}
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  type: object
                  x-kubernetes-validations: [{rule: self.least <= self.most, message: least must not exceed most}]
                  properties:
                    least: {type: integer, default: 0}
                    most: {type: integer, default: 9}
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: registry}
    spec:
      matchConstraints:
        resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
        objectSelector: {matchLabels: {app: audited}}
      validations: [{expression: "object.spec.containers.all(c, c.image.startsWith('registry.test/'))", message: images must come from registry.test}]
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: registry}
    spec: {policyName: registry, validationActions: [Deny]}
  - apiVersion: admissionregistration.k8s.io/v1
    kind: MutatingWebhookConfiguration
    metadata: {name: mesh}
    webhooks:
      - name: inject.example.com
        admissionReviewVersions: [v1]
        sideEffects: None
        clientConfig: {url: "WEBHOOK_URL", caBundle: WEBHOOK_AUTHORITY}
        namespaceSelector: {matchLabels: {mesh: enabled}}
        rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods, secrets, configmaps]}]
      - name: bystander.example.com
        admissionReviewVersions: [v1]
        sideEffects: None
        clientConfig: {url: "WEBHOOK_URL", caBundle: WEBHOOK_AUTHORITY}
        namespaceSelector: {matchLabels: {mesh: other}}
        rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
  - apiVersion: admissionregistration.k8s.io/v1beta1
    kind: MutatingAdmissionPolicy
    metadata: {name: batch}
    spec:
      reinvocationPolicy: Never
      matchConstraints:
        resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}]
        objectSelector: {matchLabels: {tier: batch}}
      mutations:
        - patchType: JSONPatch
          jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/spec/template/spec/nodeSelector', value: {'disk': 'ssd'}}]"}
  - apiVersion: admissionregistration.k8s.io/v1beta1
    kind: MutatingAdmissionPolicyBinding
    metadata: {name: batch}
    spec: {policyName: batch}
