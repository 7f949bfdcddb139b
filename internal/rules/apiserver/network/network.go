// Package network holds the API server's rules for Services, endpoints,
// Ingresses and network policies.
//
// It knows nothing of a cluster's address ranges, nor of other objects.
package network

import (
	"embed"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
)

var (
	serviceTypeConflict  = expect.ErrorRule("service-type-conflict")
	unnamedPort          = expect.ErrorRule("unnamed-port")
	ipFamilyMismatch     = expect.ErrorRule("ip-family-mismatch")
	invalidIngressHost   = expect.ErrorRule("invalid-ingress-host")
	invalidIngressPath   = expect.ErrorRule("invalid-ingress-path")
	ingressClassMismatch = expect.ErrorRule("ingress-class-mismatch")
	unusualNodePort      = expect.WarningRule("unusual-node-port")
)

//go:embed pages
var pages embed.FS

// Set holds the rules and their checks.
var Set = rules.Set{
	Rules: []*rules.Rule{
		serviceTypeConflict, unnamedPort, ipFamilyMismatch, invalidIngressHost, invalidIngressPath,
		ingressClassMismatch, unusualNodePort,
	},
	Pages: pages,
	Checks: []rules.Check{
		{Kind: "/Service", Run: checkService},
		{Type: "core/v1.ServicePort", Run: checkServicePort},
		{Type: "core/v1.EndpointSubset", Run: checkSubset},
		{Type: "core/v1.EndpointAddress", Run: checkEndpointAddress},
		{Type: "core/v1.EndpointPort", Run: checkPort},
		{Kind: "discovery.k8s.io/EndpointSlice", Run: checkEndpointSlice},
		{Type: "discovery/v1.Endpoint", Run: checkSliceEndpoint},
		{Type: "discovery/v1.EndpointPort", Run: checkSlicePort},
		{Kind: "networking.k8s.io/Ingress", Run: checkIngress},
		{Type: "networking/v1.IngressRule", Run: checkIngressRule},
		{Type: "networking/v1.IngressTLS", Run: checkIngressTLS},
		{Type: "networking/v1.HTTPIngressPath", Run: checkIngressPath},
		{Type: "networking/v1.IngressBackend", Run: checkBackend},
		{Type: "networking/v1.IngressServiceBackend", Run: checkServiceBackend},
		{Kind: "networking.k8s.io/IngressClass", Run: checkIngressClass},
		{Type: "networking/v1.NetworkPolicySpec", Run: checkPolicy},
		{Type: "networking/v1.NetworkPolicyPort", Run: checkPolicyPort},
		{Type: "networking/v1.NetworkPolicyPeer", Run: checkPeer},
		{Type: "networking/v1.IPBlock", Run: checkIPBlock},
		{Kind: "networking.k8s.io/ServiceCIDR", Run: checkServiceCIDR},
		{Kind: "networking.k8s.io/IPAddress", Run: checkIPAddress},
	},
}
