package engine

import (
	"slices"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/structure"
)

// A file that is a patch, or that an overlay completes, looks wrong by itself.
// Searching the workspace for such an excuse costs too much to do for every
// file, so it is done only for those with errors.

func (r *Result) needsExcuse() bool {
	isExcusable := func(finding *rules.Finding) bool {
		return finding.Severity == rules.Error && finding.Group != rules.Syntax && finding.Rule != structure.MisplacedField && finding.Rule != structure.StrayDocument
	}
	return !r.claimed && slices.ContainsFunc(r.parts, func(p part) bool {
		return slices.ContainsFunc(p.first.Findings, isExcusable) || p.linked != nil && slices.ContainsFunc(p.linked.Findings, isExcusable)
	})
}

// farUse returns a use that the file was read without, or nil.
func (r *Result) farUse() rules.Use {
	if r.use != nil || !r.needsExcuse() {
		return nil
	}
	return Registry().FindUse(r.engine.Files, r.Path, rules.Far)
}

// linkedUse is farUse once the workspace's objects, and the errors that its CRDs bring out, are known.
func (r *Result) linkedUse(known *Knowledge) rules.Use {
	if !r.needsExcuse() {
		return nil
	}
	if use := Registry().FindDeployedUse(r.engine.Files, r.Path, known.Index); use != nil {
		return use
	}
	return r.farUse()
}
