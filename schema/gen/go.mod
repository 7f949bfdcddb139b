module pulumi-k8s-lsp/schema/gen

go 1.26.8
