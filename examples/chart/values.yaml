# Helm renders this chart, and the API server refuses the result: the policy needs a capital A.
image:
  name: registry.example.com/web:1.4
  pullPolicy: always
