package storage

import (
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/rules/apiserver/pod"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

const (
	classAnnotation = "volume.beta.kubernetes.io/storage-class"
	// checkedClaimTemplates is the release from which the server validates a StatefulSet's claim templates.
	checkedClaimTemplates schema.Release = 34
)

func checkClaim(p *rules.Pass, claim *syntax.Node) {
	expect.Required(p, claim, "spec")
	expect.Superseded(p, claim.At("metadata", "annotations", classAnnotation), "spec.storageClassName")
}

func checkClaimSpec(p *rules.Pass, spec *syntax.Node) {
	before := len(p.Findings())
	checkAccessModes(p, spec)
	expect.Required(p, spec, "resources")
	resources := spec.Get("resources")
	expect.Required(p, resources, "requests")
	expect.Required(p, resources.Get("requests"), "storage")
	checkSize(p, resources.At("requests", "storage"))
	pod.WarnOfFractionalBytes(p, resources.At("limits", "storage"))
	expect.DNSSubdomain(p, spec.Get("storageClassName"))
	expect.DNSSubdomain(p, spec.Get("volumeAttributesClassName"))
	expect.NotBlank(p, spec, "volumeMode")
	checkDataSources(p, spec.Get("dataSource"), spec.Get("dataSourceRef"))
	// An older server takes such a StatefulSet, and then refuses each claim made from it.
	if p.Object.Kind == "StatefulSet" && p.Release < checkedClaimTemplates {
		for _, finding := range p.Findings()[before:] {
			finding.As(rules.Warning)
		}
	}
}

func checkSize(p *rules.Pass, size *syntax.Node) {
	expect.Positive(p, size)
	pod.WarnOfFractionalBytes(p, size)
}

func checkAccessModes(p *rules.Pass, spec *syntax.Node) {
	expect.Required(p, spec, "accessModes")
	modes := spec.Get("accessModes")
	expect.EachOneOf(p, modes, "ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod")
	var exclusive, other *syntax.Node
	for _, mode := range modes.Elements() {
		if mode.Equals("ReadWriteOncePod") {
			exclusive = mode
		} else if mode.Scalar() {
			other = mode
		}
	}
	if exclusive != nil && other != nil {
		p.Report(accessModeConflict, exclusive, "ReadWriteOncePod must be the only access mode, but %s is listed too", other.Show()).
			See(other, "the other mode")
	}
}

func checkDataSources(p *rules.Pass, source, reference *syntax.Node) {
	// Whether a reference to another namespace is valid depends on a feature gate.
	if !reference.Get("namespace").Empty() {
		return
	}
	if p.Object.Kind == "PersistentVolumeClaim" && reference.Absent() && source.Present() {
		group, hasGroup := source.Get("apiGroup").StrOr("")
		kind, hasKind := source.Get("kind").StrOr("")
		if name := group + "/" + kind; name != "/PersistentVolumeClaim" && name != "snapshot.storage.k8s.io/VolumeSnapshot" {
			if hasGroup && hasKind {
				p.ReportKey(expect.IgnoredField, source,
					"%s is dropped unless it names a PersistentVolumeClaim, or a VolumeSnapshot of snapshot.storage.k8s.io; "+
						"use %s for other kinds",
					p.Name(source), p.Spell(source.Container(), "dataSourceRef"))
			}
			return
		}
	}
	before := len(p.Findings())
	checkDataSource(p, source)
	checkDataSource(p, reference)
	if len(p.Findings()) > before || !source.Present() || !reference.Present() {
		return
	}
	for _, field := range []string{"apiGroup", "kind", "name"} {
		a, b := source.Get(field), reference.Get(field)
		if a.Known() && b.Known() && (a.Absent() != b.Absent() || a.Present() && a.Text != b.Text) {
			p.ReportKey(invalidDataSource, source, "%s and %s differ in %s; keep one of them",
				p.Name(source), p.Name(reference), p.Spell(source, field)).
				See(reference, "the other source")
			return
		}
	}
}

func checkDataSource(p *rules.Pass, source *syntax.Node) {
	expect.Required(p, source, "kind", "name")
	expect.DNSSubdomain(p, source.Get("apiGroup"))
	if kind := source.Get("kind"); source.Get("apiGroup").Empty() && kind.Scalar() && kind.Text != "PersistentVolumeClaim" {
		p.Report(invalidDataSource, kind, "kind %s needs its %s; only PersistentVolumeClaim goes without",
			kind.Show(), p.Spell(source, "apiGroup"))
	}
}
