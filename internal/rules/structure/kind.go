package structure

import (
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// checkKind judges the apiVersion and kind. Like the checks that it calls, it reports whether the object can be checked further.
func checkKind(p *rules.Pass) bool {
	object := p.Object
	switch {
	case object.APIVersion == "" && object.Kind == "" && object.Root.Entry("kind") == nil:
		return checkMiscasedHeader(p)
	case object.APIVersion == "" || object.Kind == "":
		return checkHalfNamed(p)
	case object.APIVersion == "v1" && object.Kind == "List":
		return checkItemlessList(p)
	case object.Schema != nil && object.Schema.Pinned && isDefinedBeside(p):
		// That CRD lacks this version.
	case object.Schema != nil && !isFileOnly(object.APIVersion, object.Kind):
		return checkServed(p, object.Schema)
	case isToolConfiguration(object.APIVersion, object.Kind):
		object.Skip = true
		return false
	}
	return checkUnknownKind(p)
}

func checkServed(p *rules.Pass, kind *schema.Kind) bool {
	if kind.Served && kind.Warning == "" && (kind.Deprecated == 0 || kind.Deprecated > p.Release) {
		return true
	}
	name := kind.APIVersion() + " " + kind.Kind
	advice, replacement := "", replacementOf(p.Catalog, kind)
	if replacement != "" {
		advice = "; use " + replacement
	}
	switch {
	case kind.Custom && !kind.Served:
		reportAPIVersion(p, RemovedAPI, "", "the CRD of %s does not serve %s%s", kind.Kind, kind.Version, advice)
		return false
	case kind.Removed != 0 && kind.Removed <= p.Release && !kind.Served:
		if advice == "" {
			advice = ", with no replacement"
		}
		reportAPIVersion(p, RemovedAPI, replacement, "%s was removed in Kubernetes %s%s", name, kind.Removed, advice)
		return false
	case kind.Introduced > p.Release && !kind.Served:
		reportAPIVersion(p, UnknownKind, "", "%s arrives in Kubernetes %s, but the target is %s%s",
			name, kind.Introduced, p.Release, advice)
		return false
	case !kind.Served:
		reportAPIVersion(p, disabledAPI, "", "Kubernetes %s serves %s only where the cluster switches it on%s", p.Release, name, advice)
	case kind.Warning == name+" is deprecated":
		reportAPIVersion(p, DeprecatedAPI, "", "%s", kind.Warning)
	case kind.Warning != "":
		reportAPIVersion(p, DeprecatedAPI, "", "%s is deprecated: %s", name, syntax.Quote(kind.Warning))
	default:
		if kind.Removed != 0 {
			advice = " and goes away in " + kind.Removed.String() + advice
		}
		reportAPIVersion(p, DeprecatedAPI, "", "%s is deprecated since Kubernetes %s%s", name, kind.Deprecated, advice)
	}
	return true
}

// replacementOf prefers a version that the release serves to the recorded one, which may be gone too.
func replacementOf(catalog *schema.Catalog, kind *schema.Kind) string {
	if next := catalog.Kind(kind.Replacement, kind.Kind); next != nil && next.Served {
		return kind.Replacement
	}
	served := ServedVersion(catalog, kind.Kind, kind.Group)
	group, _ := schema.SplitAPIVersion(served)
	if served != "" && served != kind.APIVersion() && (group == kind.Group || kind.Replacement != "") {
		return served
	}
	return kind.Replacement
}

// ServedVersion returns the best apiVersion that serves a kind, favouring group and stable versions.
func ServedVersion(catalog *schema.Catalog, name, group string) string {
	best, bestRank := "", -1
	for _, kind := range catalog.Kinds() {
		if kind.Kind != name || !kind.Served {
			continue
		}
		rank := 0
		isStable := !strings.Contains(kind.Version, "a") // neither alpha nor beta
		for _, merit := range []bool{kind.Group == group, !kind.Custom, isStable} {
			rank *= 2
			if merit {
				rank++
			}
		}
		if rank >= bestRank {
			best, bestRank = kind.APIVersion(), rank
		}
	}
	return best
}

// reportAPIVersion reports on the apiVersion, with a fix if right is set.
func reportAPIVersion(p *rules.Pass, rule *rules.Rule, right, format string, args ...any) {
	at, entry := p.Object.Heading(), p.Object.Root.Entry("apiVersion")
	if p.Object.TypeSpan.Source != nil {
		entry = nil
	}
	if entry != nil {
		at = entry.Mention()
	}
	finding := p.ReportSpan(rule, entry, at, format, args...)
	if right != "" {
		finding.Suggest("Change to "+right, setIfWritten(entry, right))
	}
}

func setIfWritten(node *syntax.Node, value string) []syntax.Edit {
	if node == nil {
		return nil
	}
	return node.Set(value)
}
