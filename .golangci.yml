version: "2"
linters:
  default: standard
  enable: [errorlint, misspell, unconvert, unparam, usetesting]
  settings:
    misspell:
      # Tests misspell fields on purpose.
      mode: restricted
    govet:
      disable: [composites]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
