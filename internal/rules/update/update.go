// Package update finds the changes that the API server refuses to make to an object that exists.
//
// It knows nothing of where the former object comes from.
package update

import (
	"embed"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/stored"
	"pulumi-k8s-lsp/internal/syntax"
)

// immutable is the rule for all such changes.
var immutable = &rules.Rule{ID: "immutable-field", Group: rules.APIServer, Severity: rules.Error}

//go:embed pages
var pages embed.FS

// Set holds the rule.
var Set = rules.Set{Rules: []*rules.Rule{immutable}, Pages: pages, Admit: []func(*rules.Pass){checkUpdate}}

// change is an object beside what it was.
type change struct {
	*rules.Pass
	former        *syntax.Node
	before, after any
}

func checkUpdate(p *rules.Pass) {
	check := checks[p.Object.Kind]
	if check == nil || p.Object.Schema.Custom {
		return
	}
	if former, t := Former(p), p.Object.Schema.Type(); former != nil && t != nil {
		check(change{p, former, stored.Value(former, t), stored.Value(p.Object.Root, t)})
	}
}

// Former returns the object as it was, or nil if it is new, or if its deployer makes it afresh.
func Former(p *rules.Pass) *syntax.Node {
	former := p.Former()
	if former == nil {
		return nil
	}
	metadata := p.Object.Root.Get("metadata")
	options, _ := metadata.At("annotations", "argocd.argoproj.io/sync-options").Str()
	marks := slices.Concat(metadata.Get("annotations").Entries(), metadata.Get("labels").Entries())
	forcesRecreation := func(entry *syntax.Node) bool {
		return entry.Key == "helm.sh/hook" || entry.Key == "argocd.argoproj.io/hook" || entry.Key == "kustomize.toolkit.fluxcd.io/force"
	}
	if strings.Contains(options, "Force=true") || slices.ContainsFunc(marks, forcesRecreation) {
		return nil
	}
	return former
}

// Report reports a change that is refused. Pulumi replaces the object instead.
func Report(p *rules.Pass, at *syntax.Node, what string) *rules.Finding {
	report := p.Report
	if !at.Scalar() {
		report = p.ReportKey
	}
	if p.Object.Origin == rules.Resource {
		return report(immutable, at, "%s, so Pulumi must delete this %s and make it again", what, p.Object.Kind).As(rules.Warning)
	}
	return report(immutable, at, "%s, so the update of this %s is refused; undo the change, or delete the object first",
		what, p.Object.Kind)
}

// fixed reports the first of some fields that has changed. Each is a path with dots.
func (c change) fixed(fields ...string) *rules.Finding {
	for _, field := range fields {
		keys := strings.Split(field, ".")
		if below, differ := stored.Difference(stored.At(c.before, keys...), stored.At(c.after, keys...)); differ {
			return c.report(append(keys, below...), field+" cannot change")
		}
	}
	return nil
}

// fixedOnceSet is fixed for fields that the cluster may have filled in, or keeps when they are left out.
func (c change) fixedOnceSet(fields ...string) {
	for _, field := range fields {
		if keys := strings.Split(field, "."); c.former.At(keys...).Filled() && c.Object.Root.At(keys...).Filled() {
			c.fixed(field)
		}
	}
}

func (c change) report(path []string, what string) *rules.Finding {
	at, was := stored.Follow(c.Object.Root, path), stored.Follow(c.former, path)
	isSameField := at.Scalar() && was.Scalar() && len(path) > 0 && was.Key == path[len(path)-1]
	if isSameField && !at.Is(syntax.Sensitive) && c.Object.Kind != "Secret" && was.Key != "value" {
		what += " (" + was.Key + " was " + was.Show() + ")"
	}
	return Report(c.Pass, at, what)
}
