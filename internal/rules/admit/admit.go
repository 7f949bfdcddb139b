// Package admit foretells what a cluster does to an object because of others in the files: a
// Namespace's Pod Security level, a LimitRange, a quota, the volume that a claim names.
//
// It reads those others from the index, and only where they are sure to go to the same cluster.
package admit

import (
	"embed"
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

var (
	podSecurity     = &rules.Rule{ID: "pod-security", Group: rules.References, Severity: rules.Error}
	limitRange      = &rules.Rule{ID: "limit-range", Group: rules.References, Severity: rules.Warning}
	quotaNeedsValue = &rules.Rule{ID: "quota-needs-resources", Group: rules.References, Severity: rules.Warning}
	claimCannotBind = &rules.Rule{ID: "claim-cannot-bind", Group: rules.References, Severity: rules.Warning}
)

//go:embed pages
var pages embed.FS

// Set holds the rules.
var Set = rules.Set{
	Rules: []*rules.Rule{podSecurity, limitRange, quotaNeedsValue, claimCannotBind},
	Pages: pages,
	Admit: []func(*rules.Pass){checkPod, checkClaim},
}

// Governs reports whether these rules may ask for an object.
func Governs(object *rules.Object) bool {
	return object.APIVersion == "v1" && slices.Contains([]index.Type{index.Namespace, index.LimitRange, index.Quota, index.Volume}, index.Type{Kind: object.Kind})
}

// scope finds the objects that govern one. It holds no tree.
type scope struct{ file, namespace string }

func scopeOf(p *rules.Pass) (s scope, isKnown bool) {
	namespace, isKnown := p.Object.Root.At("metadata", "namespace").StrOr("")
	return scope{p.Object.Root.Span.Location().Path, strings.Clone(namespace)}, isKnown && p.Object.Root.Span.Source != nil
}

// shares reports whether another object is sure to be deployed along with this one: it is of the same target, or is
// a plain manifest in the same folder or above. A folder that is named for namespaces, or for this one, counts as its parent.
func (s scope) shares(x *index.Index, other *index.Object) bool {
	if x.IsOfTarget(other) {
		return true
	}
	folder := path.Dir(other.Path)
	if name := path.Base(folder); name == "namespaces" || name == "namespace" || name == s.namespace {
		folder = path.Dir(folder)
	}
	return !other.Built && !other.Conditional && strings.HasPrefix(s.file, strings.TrimSuffix(folder, "/")+"/")
}

// named returns the one object of a name, or nil.
func (s scope) named(x *index.Index, t index.Type, name string) *index.Object {
	if found := x.Find(t, "", name, s.file); name != "" && len(found.Objects) == 1 && !found.Crowded && s.shares(x, found.Objects[0]) {
		return found.Objects[0]
	}
	return nil
}

// inNamespace returns the objects of a type. Where neither names a namespace, they must be of one file or target.
func (s scope) inNamespace(x *index.Index, t index.Type) []*index.Object {
	const maxGoverning = 4
	return slices.DeleteFunc(x.OfType(t, s.namespace, s.file, maxGoverning), func(other *index.Object) bool {
		isApart := s.namespace == "" && other.Path != s.file && !x.IsOfTarget(other)
		return other.Namespace != s.namespace || other.Spec.Open || isApart || !s.shares(x, other)
	})
}

func (s scope) governsPods(x *index.Index) bool {
	return s.enforcer(x) != nil || len(s.inNamespace(x, index.LimitRange))+len(s.inNamespace(x, index.Quota)) > 0
}

// pod is one that an object makes.
type pod struct {
	*rules.Pass
	scope
	metadata, spec *syntax.Node
}

func checkPod(p *rules.Pass) {
	group, _ := schema.SplitAPIVersion(p.Object.APIVersion)
	template := index.PodTemplate(p.Object.Root, index.Type{Group: group, Kind: p.Object.Kind})
	if !template.Get("spec").Present() {
		return
	}
	s, isKnown := scopeOf(p)
	if !isKnown {
		return
	}
	if x := p.IndexIf(s.governsPods); x != nil {
		made := pod{p, s, template.Get("metadata"), template.Get("spec")}
		made.checkSecurity(s.enforcer(x))
		made.checkResources(s.inNamespace(x, index.LimitRange), s.inNamespace(x, index.Quota))
	}
}

func (p pod) containers() []*syntax.Node {
	return slices.Concat(p.spec.Get("initContainers").Elements(), p.spec.Get("containers").Elements())
}

// outcome completes "…, so".
func (p pod) outcome() string {
	if p.Object.Kind == "Pod" {
		return "this Pod is refused"
	}
	return "the " + p.Object.Kind + " is stored, but its pods are refused with FailedCreate"
}
