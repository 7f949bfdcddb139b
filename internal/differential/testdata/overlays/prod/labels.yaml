apiVersion: builtin
kind: LabelTransformer
metadata:
  name: owner
labels:
  owner: shop
fieldSpecs:
  - path: metadata/labels
    create: true
