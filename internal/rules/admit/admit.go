// Package admit predicts what a cluster does to an object because of other objects in the files: a Namespace's
// Pod Security level, an admission policy, a LimitRange, a quota, a node selector, or the volume that a claim names.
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
	"pulumi-k8s-lsp/internal/syntax"
)

var (
	podSecurity          = &rules.Rule{ID: "pod-security", Group: rules.References, Severity: rules.Error}
	limitRange           = &rules.Rule{ID: "limit-range", Group: rules.References, Severity: rules.Warning}
	quotaNeedsValue      = &rules.Rule{ID: "quota-needs-resources", Group: rules.References, Severity: rules.Warning}
	policyDenies         = &rules.Rule{ID: "admission-policy", Group: rules.References, Severity: rules.Error, HasManyCauses: true}
	injectedNodeSelector = &rules.Rule{ID: "injected-node-selector", Group: rules.Program, Severity: rules.Info}
	nodeSelectorConflict = &rules.Rule{ID: "node-selector-conflict", Group: rules.Program, Severity: rules.Error}
	claimCannotBind      = &rules.Rule{ID: "claim-cannot-bind", Group: rules.References, Severity: rules.Warning}
)

//go:embed pages
var pages embed.FS

// Set holds the rules.
var Set = rules.Set{
	Rules: []*rules.Rule{
		podSecurity, limitRange, quotaNeedsValue, claimCannotBind, policyDenies, injectedNodeSelector, nodeSelectorConflict,
	},
	Pages: pages,
	Admit: []func(*rules.Pass){checkPod, checkClaim, checkPolicies},
}

var governing = []index.Type{
	index.Namespace, index.LimitRange, index.Quota, index.Volume, index.RuntimeClass, index.Policy, index.PolicyBinding,
}

// Governs reports whether these rules may ask for an object.
func Governs(object *rules.Object) bool { return slices.Contains(governing, object.Type()) }

// scope finds the objects that govern one. It holds no tree.
type scope struct {
	file, namespace string
	isProgram       bool
}

func scopeOf(p *rules.Pass) (s scope, isKnown bool) {
	namespace, isKnown := p.Object.Root.At("metadata", "namespace").StrOr("")
	s = scope{p.Object.Root.Span.Location().Path, strings.Clone(namespace), p.Object.Origin == rules.Resource}
	return s, isKnown && p.Object.Root.Span.Source != nil
}

// sharedFolders are the names under which a cluster's governing objects are kept beside its applications.
var sharedFolders = []string{"admission", "infra", "infrastructure", "namespace", "namespaces", "platform", "policies", "policy"}

// shares reports whether another object is sure to be deployed along with this one. It is if it has the same target,
// or if it is no template and lies in the same folder or above. One of sharedFolders, or a folder with the
// namespace's name, counts as its parent.
func (s scope) shares(x *index.Index, other *index.Object) bool {
	if x.IsOfTarget(other) {
		return true
	}
	// All folders below the one that holds both files must count as their parent.
	for below := other.Path[index.SharedFolder(s.file, other.Path):]; ; {
		folder, rest, isFolder := strings.Cut(below, "/")
		if !isFolder {
			break
		}
		below = rest
		if folder != s.namespace && !slices.Contains(sharedFolders, folder) {
			return false
		}
	}
	isTemplate := other.Conditional && syntax.LanguageOf(other.Path, "") == syntax.YAML && path.Base(other.Path) != "Pulumi.yaml"
	return !other.Built && !isTemplate
}

// named returns the one object of a name, or nil.
func (s scope) named(x *index.Index, t index.Type, name string) *index.Object {
	if name == "" {
		return nil
	}
	if found := x.Find(t, "", name, s.file); len(found.Objects) == 1 && !found.Crowded && s.shares(x, found.Objects[0]) {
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

func (s scope) governsPods(x *index.Index, runtimeClass string) bool {
	return s.enforcer(x) != nil || len(s.injections(x, runtimeClass)) > 0 ||
		len(s.inNamespace(x, index.LimitRange))+len(s.inNamespace(x, index.Quota)) > 0
}

// pod is one that an object makes.
type pod struct {
	*rules.Pass
	scope
	metadata, spec *syntax.Node
}

func checkPod(p *rules.Pass) {
	template := index.PodTemplate(p.Object.Root, p.Object.Type())
	if !template.Get("spec").Present() || p.Object.Schema.Custom {
		return
	}
	s, isKnown := scopeOf(p)
	if !isKnown {
		return
	}
	runtimeClass, _ := template.At("spec", "runtimeClassName").Str()
	runtimeClass = strings.Clone(runtimeClass)
	if x := p.IndexIf(func(x *index.Index) bool { return s.governsPods(x, runtimeClass) }); x != nil {
		made := pod{p, s, template.Get("metadata"), template.Get("spec")}
		made.checkSecurity(s.enforcer(x))
		made.checkResources(s.inNamespace(x, index.LimitRange), s.inNamespace(x, index.Quota))
		for _, added := range s.injections(x, runtimeClass) {
			CheckInjection(p, made.spec, added)
		}
	}
}

func (p pod) containers() []*syntax.Node {
	return slices.Concat(p.spec.Get("initContainers").Elements(), p.spec.Get("containers").Elements())
}

// outcome says what the server does, for the end of a message.
func (p pod) outcome() string {
	if p.Object.Kind == "Pod" {
		return "this Pod is refused"
	}
	return "the " + p.Object.Kind + " is stored, but its pods are refused with FailedCreate"
}
