// Package cluster holds the API server's rules for the kinds that run the
// cluster itself: nodes, events, leases, priority and runtime classes, flow
// control and API services.
//
// It knows nothing of what a cluster already holds.
package cluster

import (
	"embed"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
)

var reservedForSystem = expect.ErrorRule("reserved-for-system")

//go:embed pages
var pages embed.FS

// Set holds the rules and their checks.
var Set = rules.Set{
	Rules: []*rules.Rule{reservedForSystem},
	Pages: pages,
	Checks: []rules.Check{
		{Kind: "/Node", Run: checkNode},
		{Kind: "/Binding", Run: checkBinding},
		{Kind: "/Event", Run: checkCoreEvent},
		{Kind: "events.k8s.io/Event", Run: checkEvent},
		{Type: "coordination/v1.LeaseSpec", Run: checkLease},
		{Kind: "scheduling.k8s.io/PriorityClass", Run: checkPriorityClass},
		{Kind: "node.k8s.io/RuntimeClass", Run: checkRuntimeClass},
		{Kind: "apiregistration.k8s.io/APIService", Run: checkAPIService},
		{Kind: "flowcontrol.apiserver.k8s.io/FlowSchema", Run: checkFlowSchema},
		{Type: "flowcontrol/*.PolicyRulesWithSubjects", Run: checkFlowRule},
		{Type: "flowcontrol/*.Subject", Run: checkFlowSubject},
		{Type: "flowcontrol/*.ResourcePolicyRule", Run: checkResourceRule},
		{Type: "flowcontrol/*.NonResourcePolicyRule", Run: checkURLRule},
		{Kind: "flowcontrol.apiserver.k8s.io/PriorityLevelConfiguration", Run: checkPriorityLevel},
	},
}
