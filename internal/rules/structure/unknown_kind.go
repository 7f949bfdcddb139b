package structure

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/version"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// checkUnknownKind tells a typo from a kind whose CRD we merely lack.
func checkUnknownKind(p *rules.Pass) bool {
	object := p.Object
	group, _ := schema.SplitAPIVersion(object.APIVersion)
	builtIn, dotless := p.Catalog.IsBuiltInGroup(group), !strings.Contains(group, ".")
	// Another component's copy of a CRD may be of another age, so its versions prove nothing.
	if p.OtherVersion() != nil && !isDefinedBeside(p) {
		return true
	}
	if right := rightAPIVersion(p, group); right != "" {
		reportAPIVersion(p, UnknownKind, right, "%s has no kind %s; use %s",
			syntax.Quote(object.APIVersion), syntax.Quote(object.Kind), right)
		return false
	}
	var names []string
	knownVersion := false
	for _, kind := range p.Catalog.Kinds() {
		if kind.Group == group && (builtIn || couldBeMistyped(object.Kind, kind.Kind)) {
			names = append(names, kind.Kind)
			knownVersion = knownVersion || kind.APIVersion() == object.APIVersion
		}
	}
	nearest, kind := rules.Nearest(object.Kind, names), object.Root.Entry("kind")
	switch {
	case nearest != "" && (builtIn || knownVersion):
		finding := p.ReportSpan(UnknownKind, kind, object.Heading(), "%s has no kind %s; did you mean %q?",
			syntax.Quote(object.APIVersion), syntax.Quote(object.Kind), nearest)
		offerRespelling(finding, object.Kind, nearest, setIfWritten(kind, nearest))
	case builtIn && isOpenShiftKind(object.APIVersion, object.Kind):
		return true
	case builtIn && (knownVersion || group != ""):
		p.ReportSpan(UnknownKind, kind, object.Heading(), "Kubernetes %s has no kind %s in %s",
			p.Release, syntax.Quote(object.Kind), syntax.Quote(object.APIVersion))
	default:
		// No CRD can have a group without a dot, so this is some tool's own file.
		object.Skip = dotless
		return true
	}
	return false
}

// isDefinedBeside reports whether the file lies in or below the folder of a CRD of the object's kind, or of its "crds" folder.
func isDefinedBeside(p *rules.Pass) bool {
	defined := p.OtherVersion()
	if defined == nil {
		return false
	}
	folder, file := path.Dir(defined.Origin), p.Source.Path
	if strings.HasPrefix(path.Base(folder), "crd") {
		folder = path.Dir(folder)
	}
	return strings.HasPrefix(file, strings.TrimSuffix(folder, "/")+"/")
}

// rightAPIVersion returns the apiVersion that was surely meant for the object's kind, or "".
func rightAPIVersion(p *rules.Pass, group string) string {
	if defined := p.OtherVersion(); defined != nil {
		if len(defined.Versions) > 0 {
			return group + "/" + slices.MaxFunc(defined.Versions, version.CompareKubeAwareVersionStrings)
		}
		return defined.APIVersion()
	}
	if served := p.Catalog.ServedVersions(group, p.Object.Kind); served != nil {
		return group + "/" + slices.MaxFunc(served, version.CompareKubeAwareVersionStrings)
	}
	if right := pinnedNearby(p, group); right != "" {
		return right
	}
	right := ServedVersion(p.Catalog, p.Object.Kind, group)
	rightGroup, _ := schema.SplitAPIVersion(right)
	if right == "" || isOpenShiftKind(p.Object.APIVersion, p.Object.Kind) && p.Catalog.Kind(right, p.Object.Kind).Pinned {
		return ""
	}
	if p.Catalog.IsBuiltInGroup(group) || !strings.Contains(group, ".") && p.Catalog.IsBuiltInGroup(rightGroup) {
		return right
	}
	// Other projects' groups are often near each other, so only our own are judged so freely.
	if !p.Catalog.Supplied(right, p.Object.Kind) && !p.Catalog.Kind(right, p.Object.Kind).Pinned && isTypoOf(group, rightGroup) {
		return right
	}
	return ""
}

// pinnedNearby returns the apiVersion of a popular kind of the object's name whose group the object's nearly spells, or "".
func pinnedNearby(p *rules.Pass, group string) (right string) {
	_, written := schema.SplitAPIVersion(p.Object.APIVersion)
	for _, kind := range p.Catalog.Kinds() {
		if kind.Group == group && kind.Kind == p.Object.Kind {
			return ""
		}
		// Forks and managed services put a few letters before the group.
		isTypo := kind.Pinned && kind.Kind == p.Object.Kind && !strings.HasSuffix(group, kind.Group) && !strings.Contains(group, "x-k8s") &&
			(rules.Distance(group, kind.Group, 2) <= 2 || strings.HasPrefix(kind.Group, group+"."))
		if isTypo && (right == "" || kind.Version == written) {
			right = kind.APIVersion()
		}
	}
	return right
}

// isTypoOf reports whether a group is the right one misspelt, cut short, or with another domain.
func isTypoOf(group, right string) bool {
	label, _, _ := strings.Cut(right, ".")
	if right == "" {
		label = "core"
	}
	if group == right || strings.Contains(group, "x-k8s") {
		return false
	}
	isRespelt := slices.Contains([]string{label + ".k8s.io", label + ".io", label + ".kubernetes.io", label + ".k8s.com"}, group)
	return isRespelt || rules.Distance(group, right, 2) <= 2 || strings.HasPrefix(right, group+".")
}

// couldBeMistyped is strict, since a group may have kinds that we lack with
// names as near as VMSingle and VLSingle.
func couldBeMistyped(written, known string) bool {
	marks := func(name string) string {
		return strings.Map(func(r rune) rune {
			if !unicode.IsUpper(r) && !unicode.IsDigit(r) {
				return -1
			}
			return r
		}, name)
	}
	return strings.EqualFold(written, known) || rules.Distance(written, known, 1) == 1 && marks(written) == marks(known)
}
