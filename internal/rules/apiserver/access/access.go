// Package access holds the API server's rules for RBAC, access reviews and
// certificate requests.
//
// It knows nothing of who applies an object, nor of what they may grant.
package access

import (
	"embed"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
)

var (
	invalidPolicyRule = expect.ErrorRule("invalid-policy-rule")
	invalidBinding    = expect.ErrorRule("invalid-role-binding")
)

//go:embed pages
var pages embed.FS

// Set holds the rules and their checks.
var Set = rules.Set{
	Rules: []*rules.Rule{invalidPolicyRule, invalidBinding},
	Pages: pages,
	Checks: []rules.Check{
		{Type: "rbac/v1.PolicyRule", Run: checkPolicyRule},
		{Type: "rbac/v1.AggregationRule", Run: checkAggregation},
		{Type: "rbac/v1.Subject", Run: checkSubject},
		{Kind: rbacGroup + "/RoleBinding", Run: checkBinding},
		{Kind: rbacGroup + "/ClusterRoleBinding", Run: checkBinding},
		{Kind: "certificates.k8s.io/CertificateSigningRequest", Run: checkSigningRequest},
		{Kind: "certificates.k8s.io/ClusterTrustBundle", Run: checkTrustBundle},
		{Type: "certificates/v1.PodCertificateRequestSpec", Run: checkPodRequest},
		{Kind: "authorization.k8s.io/SubjectAccessReview", Run: checkAccessReview},
		{Kind: "authorization.k8s.io/LocalSubjectAccessReview", Run: checkAccessReview},
		{Kind: "authorization.k8s.io/SelfSubjectAccessReview", Run: checkAccessReview},
		{Kind: "authorization.k8s.io/SelfSubjectRulesReview", Run: needsInSpec("namespace")},
		{Kind: "authentication.k8s.io/TokenReview", Run: needsInSpec("token")},
	},
}
