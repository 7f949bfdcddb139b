// Package inert finds objects that the API server stores, but that never do what they are for.
// Each finding is a warning that names the symptom.
//
// It looks at one object at a time, and leaves matters of taste alone.
package inert

import (
	"embed"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
)

var (
	rootUnderNonRoot  = expect.WarningRule("root-under-non-root")
	invalidImage      = expect.WarningRule("invalid-image")
	commandInOneItem  = expect.WarningRule("command-in-one-item")
	envDefinedLater   = expect.WarningRule("env-defined-later")
	policyTypeMissing = expect.WarningRule("policy-type-missing")
	roleWrongGroup    = expect.WarningRule("role-wrong-group")
	credentialNewline = expect.WarningRule("credential-newline")
	tooLargeToApply   = expect.WarningRule("too-large-to-apply")
)

//go:embed pages
var pages embed.FS

// Set holds the rules.
var Set = rules.Set{
	Rules: []*rules.Rule{
		rootUnderNonRoot, invalidImage, commandInOneItem, envDefinedLater,
		policyTypeMissing, roleWrongGroup, credentialNewline, tooLargeToApply,
	},
	Pages: pages,
	Checks: []rules.Check{
		{Type: "core/v1.PodSpec", Late: true, Run: checkUsers},
		{Type: "core/v1.Container", Late: true, Run: checkImage},
		{Type: "core/v1.Container", Run: checkCommand},
		{Type: "core/v1.ExecAction", Run: checkCommand},
		{Kind: "rbac.authorization.k8s.io/Role", Run: checkRole},
		{Kind: "rbac.authorization.k8s.io/ClusterRole", Run: checkRole},
		{Type: "core/v1.Container", Run: checkEnvOrder},
		{Kind: "networking.k8s.io/NetworkPolicy", Run: checkPolicyTypes},
		{Kind: "/Secret", Run: checkCredentials},
		{Kind: "/Secret", Run: checkSize},
		{Kind: "/ConfigMap", Run: checkSize},
	},
}
