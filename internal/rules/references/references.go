// Package references checks what one object says of another. Its findings are
// warnings that rest on evidence in the files: an object that is merely absent
// is taken to live in the cluster.
//
// It reads the index's summaries and never another file's tree.
package references

import (
	"embed"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules"
)

// The rules that the operator's kinds share with all others.
var (
	KeyMissing = warning("ref-key-missing")
	NotFound   = warning("ref-not-found")
)

var (
	selectorNearMiss   = warning("selector-near-miss")
	targetPortUnknown  = warning("target-port-unknown")
	servicePortUnknown = warning("service-port-unknown")
	probePortUnknown   = warning("probe-port-unknown")
	selectorMissing    = warning("selector-missing")
	duplicateObject    = warning("duplicate-object")
)

//go:embed pages
var pages embed.FS

// Set holds the rules across objects.
var Set = rules.Set{
	Rules: []*rules.Rule{
		KeyMissing, NotFound, selectorNearMiss, selectorMissing, targetPortUnknown, servicePortUnknown, probePortUnknown, duplicateObject,
	},
	Pages:  pages,
	Checks: []rules.Check{{Type: "core/v1.Container", Run: checkProbePorts}},
	Across: []func(*rules.Reporter, *index.Index, *index.Object){
		checkReferences, checkService, checkPodSelector, checkMonitor, checkDuplicate,
	},
}

func warning(id string) *rules.Rule {
	return &rules.Rule{ID: id, Group: rules.References, Severity: rules.Warning}
}
