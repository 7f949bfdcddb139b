package rules

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/schema"
)

// Registry is a list of sets, arranged for the walk. It is immutable.
type Registry struct {
	sets       []*Set
	structure  *StructureChecks
	prepare    []func(*Pass)
	schemaless []func(*Pass)
	admit      []func(*Pass)
	across     []func(*Reporter, *index.Index, *index.Object)
	// onType is keyed by a type's name without its package, which all versions share.
	onType map[string][]Check
	onKind map[groupKind][]Check
	onAny  []Check

	scratches sync.Pool
}

type groupKind struct{ group, kind string }

// NewRegistry arranges sets. Their order is that in which the checks on one type or kind run.
func NewRegistry(sets ...*Set) *Registry {
	r := &Registry{sets: sets, onType: map[string][]Check{}, onKind: map[groupKind][]Check{}}
	r.scratches.New = func() any { return &scratch{checks: map[*schema.Type][]Check{}} }
	for _, set := range sets {
		if set.Structure != nil {
			r.structure = set.Structure
		}
		r.prepare = append(r.prepare, set.Prepare...)
		r.schemaless = append(r.schemaless, set.Schemaless...)
		r.admit = append(r.admit, set.Admit...)
		r.across = append(r.across, set.Across...)
		for _, check := range set.Checks {
			if group, kind, ok := strings.Cut(check.Kind, "/"); ok {
				r.onKind[groupKind{group, kind}] = append(r.onKind[groupKind{group, kind}], check)
			} else if check.Kind == AnyKind {
				r.onAny = append(r.onAny, check)
			} else {
				r.onType[BareName(check.Type)] = append(r.onType[BareName(check.Type)], check)
			}
		}
	}
	return r
}

// BareName returns a type's name without its package: Probe for core/v1.Probe.
func BareName(typeName string) string { return typeName[strings.LastIndexByte(typeName, '.')+1:] }

// checksOn returns the checks on a built-in type.
func (r *Registry) checksOn(typeName string) []Check {
	return slices.DeleteFunc(slices.Clone(r.onType[BareName(typeName)]), func(check Check) bool { return !check.Covers(typeName) })
}

// Covers reports whether a check on a type applies to the named type.
func (c Check) Covers(typeName string) bool {
	if c.Type == typeName {
		return true
	}
	group, name, anyVersion := strings.Cut(c.Type, "*")
	return anyVersion && strings.HasPrefix(typeName, group) && strings.HasSuffix(typeName, name)
}

// Checks returns every check.
func (r *Registry) Checks() (all []Check) {
	for _, set := range r.sets {
		all = append(all, set.Checks...)
	}
	return all
}

// Across checks summaries against the index.
func (r *Registry) Across(workspace *index.Index, summaries []*index.Object) []*Finding {
	var reporter Reporter
	for _, summary := range summaries {
		if summary.Alias {
			continue
		}
		before := len(reporter.findings)
		for _, check := range r.across {
			check(&reporter, workspace, summary)
		}
		for _, finding := range reporter.findings[before:] {
			finding.Object = identityOf(summary)
		}
	}
	return reporter.findings
}

// identityOf leaves out a namespace that a build replaces, as the fingerprints in baselines do.
func identityOf(summary *index.Object) string {
	if written := strings.SplitN(summary.Identity, "/", 3); len(written) == 3 && written[1] != summary.Namespace {
		return written[0] + "//" + written[2]
	}
	return cmp.Or(summary.Identity, summary.Kind+"/"+summary.Namespace+"/"+summary.Name)
}
