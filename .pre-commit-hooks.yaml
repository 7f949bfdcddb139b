# One process gets all the files, so that they can see each other's CRDs and objects.
- id: pulumi-k8s-lsp
  name: pulumi-k8s-lsp
  description: Check Kubernetes YAML, Pulumi Stacks and Pulumi programs.
  language: golang
  entry: &entry pulumi-k8s-lsp lint --allow-empty --skip-foreign
  args: [--]
  files: &files (?i)\.(k?yaml|yml|json|[cm]?[jt]s|tsx|py|go|tf)$
  require_serial: true

- id: pulumi-k8s-lsp-system
  name: pulumi-k8s-lsp
  description: The same check, by the pulumi-k8s-lsp on PATH.
  language: system
  entry: *entry
  args: [--]
  files: *files
  require_serial: true
