apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: web}
webhooks:
  - name: images.example.com
    admissionReviewVersions: [v1, v1beta1]
    sideEffects: None
    failurePolicy: Ignore
    matchPolicy: Exact
    timeoutSeconds: 5
    reinvocationPolicy: IfNeeded
    clientConfig: {service: {name: policy, namespace: guard, path: /check/images, port: 8443}}
    namespaceSelector: {matchLabels: {guarded: "true"}}
    matchConditions: [{name: not-a-node, expression: "!('system:nodes' in request.userInfo.groups)"}]
    rules:
      - {apiGroups: ["", apps], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods, pods/exec], scope: Namespaced}
      - {apiGroups: ["*"], apiVersions: ["*"], operations: ["*"], resources: ["*", "*/scale", "nodes/*"]}
  - name: names.example.com
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    clientConfig: {url: "https://policy.example.com/check"}
