package config

import (
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/rules/apiserver/metadata"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

func checkServiceAccount(p *rules.Pass, account *syntax.Node) {
	const deprecatedIn schema.Release = 32
	if p.Release >= deprecatedIn {
		expect.Superseded(p, account.At("metadata", "annotations", "kubernetes.io/enforce-mountable-secrets"), "separate namespaces")
	}
}

func checkNamespace(p *rules.Pass, namespace *syntax.Node) {
	expect.Strings(p, namespace.At("spec", "finalizers"), func(p *rules.Pass, finalizer *syntax.Node) {
		expect.Name(p, finalizer, finalizerProblem)
	})
}

func finalizerProblem(name string) string {
	if !strings.Contains(name, "/") && !metadata.IsStandardFinalizer(name) {
		return "needs a domain, as in example.com/cleanup"
	}
	return expect.QualifiedNameProblem(name)
}
