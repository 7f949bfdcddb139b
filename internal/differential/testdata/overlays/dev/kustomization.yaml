namespace: dev
namePrefix: dev-
resources:
  - ../base
labels:
  - pairs:
      tier: dev
    includeSelectors: true
commonAnnotations:
  team: shop
images:
  - name: example.com/shop/web
    newTag: edge
configMapGenerator:
  - name: settings
    behavior: merge
    literals:
      - level=debug
patches:
  - target:
      kind: Deployment
      name: web
    patch: |-
      - op: add
        path: /spec/template/spec/containers/0/args/-
        value: --debug
      - op: remove
        path: /spec/template/spec/containers/0/resources
      - op: add
        path: /metadata/annotations/debug
        value: "true"
