namespace: prod
nameSuffix: -live
resources:
  - ../base
components:
  - ../metrics
replicas:
  - name: web
    count: 3
patches:
  - path: tune.yaml
replacements:
  - source:
      kind: Service
      name: web
      fieldPath: metadata.name
    targets:
      - select:
          kind: Deployment
        fieldPaths:
          - spec.template.spec.containers.[name=web].env.[name=PEER].value
transformers:
  - labels.yaml
