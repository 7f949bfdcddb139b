package kustomize

import (
	"maps"
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// Build returns what kustomize makes of the kustomization in a file.
func Build(workspace files.Reader, file string) *load.Target {
	b := newBuilder(workspace)
	base := baseAt(workspace, file)
	b.addBase(base, syntax.Span{}, nil)
	b.keepInclusions(base)
	b.finish()
	if k := kustomizationAt(workspace, file); k != nil {
		b.sort(k.root.Get("sortOptions"))
	}
	return b.target(path.Dir(file))
}

// keepInclusions leaves each object included where the base, which is all that has been added, includes it.
func (b *builder) keepInclusions(base *built) {
	if len(b.resources) == len(base.resources) {
		for i, r := range b.resources {
			r.includedAt = base.resources[i].includedAt
		}
	}
}

// finish takes the steps that follow the outermost kustomization.
func (b *builder) finish() {
	b.addHashes()
	b.followRenames()
	b.resolveVariables()
	b.resources = slices.DeleteFunc(b.resources, func(r *resource) bool { return isLocalConfig(r.root) })
}

func (b *builder) target(folder string) *load.Target {
	target := &load.Target{Path: folder, Files: slices.Sorted(maps.Keys(b.files))}
	target.Unread, target.Quoted, target.Links = b.unread, b.quoted, b.links
	for _, r := range b.resources {
		if b.incomplete || slices.Contains(b.unpatched, r.id.kind) {
			// Its file's findings on what it lacks must not count.
			r.edit().Get("spec").OpenAll()
		}
		target.Objects = append(target.Objects, r.object())
	}
	failures := b.failures
	hasFailed := slices.ContainsFunc(failures, func(f *failure) bool { return f.rule.Severity == rules.Error && !f.silent })
	target.Failed = hasFailed || b.broken
	for _, shared := range b.installs {
		own := *shared
		own.Rewritten = b.hasPatches
		target.Installs = append(target.Installs, &own)
	}
	incomplete, unpatched, charts := b.incomplete, b.unpatched, b.charts
	target.Check = func(p *rules.Pass) {
		for _, chart := range charts {
			chart.Check(p)
		}
		// What a lost patch would have supplied is no second mistake.
		p.Withdraw(func(finding *rules.Finding) bool {
			kind, _, _ := strings.Cut(finding.Object, "/")
			return finding.Rule == rules.MissingField && !strings.HasPrefix(finding.Field, "metadata") && (incomplete || slices.Contains(unpatched, kind))
		})
		for _, f := range failures {
			f.report(p)
		}
	}
	return target
}

func (r *resource) object() *rules.Object {
	if annotations := r.root.Get("metadata").Entry("annotations"); annotations != nil && annotations.Empty() {
		dropEntries(r.edit().Get("metadata"), func(key string) bool { return key == "annotations" })
	}
	// In its file, whatever looks like a var is unknown, and the operator's kinds cannot see the target's other objects.
	if r.edited || strings.HasSuffix(r.id.group, "pulumi.com") || r.id.kind != "CustomResourceDefinition" && strings.Contains(r.root.Span.Text(), "$(") {
		r.edit()
	}
	root := r.root
	object := &rules.Object{
		Root: root, APIVersion: textOf(root.Get("apiVersion")), Kind: r.id.kind,
		Identity: r.writtenAs, IncludedAt: r.includedAt.Location(), Unchanged: !r.edited,
	}
	if r.isRendered {
		object.Origin = rules.Template
	}
	for _, former := range r.previous {
		if former.name != r.id.name && former.name != "" && !slices.Contains(object.Aliases, former.name) {
			object.Aliases = append(object.Aliases, former.name)
		}
	}
	return object
}

func (f *failure) report(p *rules.Pass) {
	finding := p.ReportAt(f.rule, f.at.Location(), "%s", f.message)
	if f.isWarning {
		finding.As(rules.Warning)
	}
	if f.other.Source != nil {
		finding.SeeAt(f.other.Location(), "%s", f.note)
	}
	if f.meant != "" {
		finding.Suggest("Change to "+f.meant, f.node.Set(f.meant))
	}
}
