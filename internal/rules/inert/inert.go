// Package inert finds objects that the API server stores, but that never do what they are for.
// Each finding is a warning that names the symptom.
//
// It looks at one object at a time, and leaves matters of taste alone.
package inert

import (
	"embed"

	"pulumi-k8s-lsp/internal/rules"
)

var (
	rootUnderNonRoot  = warning("root-under-non-root")
	invalidImage      = warning("invalid-image")
	commandInOneItem  = warning("command-in-one-item")
	envDefinedLater   = warning("env-defined-later")
	policyTypeMissing = warning("policy-type-missing")
	roleWrongGroup    = warning("role-wrong-group")
	credentialNewline = warning("credential-newline")
	tooLargeToApply   = warning("too-large-to-apply")
)

//go:embed pages
var pages embed.FS

// Set holds the rules.
var Set = rules.Set{
	Rules: []*rules.Rule{rootUnderNonRoot, invalidImage, commandInOneItem, envDefinedLater, policyTypeMissing, roleWrongGroup, credentialNewline, tooLargeToApply},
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

func warning(id string) *rules.Rule {
	return &rules.Rule{ID: id, Group: rules.APIServer, Severity: rules.Warning}
}
