resources:
  - web.yaml
  - access.yaml
configMapGenerator:
  - name: settings
    literals:
      - level=info
      - greeting="hello there"
    files:
      - web.conf
secretGenerator:
  - name: token
    envs:
      - token.env
