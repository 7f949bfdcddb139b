apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: web}
handler: gvisor
overhead: {podFixed: {cpu: 250m, memory: 120Mi}}
scheduling:
  nodeSelector: {example.com/sandbox: "true"}
  tolerations:
    - {key: sandbox, operator: Equal, value: "true", effect: NoSchedule}
    - {operator: Exists, effect: NoExecute, tolerationSeconds: 60}
