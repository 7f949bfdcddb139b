package kustomize

import (
	"cmp"
	"slices"

	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// id is what tells one object of a build from the others.
type id struct{ group, version, kind, name, namespace string }

func idOf(root *syntax.Node) id {
	text := func(node *syntax.Node) string {
		if node.Scalar() {
			return node.Text
		}
		return ""
	}
	metadata := root.Get("metadata")
	group, version := schema.SplitAPIVersion(text(root.Get("apiVersion")))
	return id{group, version, text(root.Get("kind")), text(metadata.Get("name")), text(metadata.Get("namespace"))}
}

// clusterKinds are the kinds that kustomize knows to have no namespace. It gives one to every other.
var clusterKinds = map[string][]string{
	"":                             {"ComponentStatus", "Namespace", "Node", "PersistentVolume"},
	"admissionregistration.k8s.io": {"MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"},
	"apiextensions.k8s.io":         {"CustomResourceDefinition"},
	"apiregistration.k8s.io":       {"APIService"},
	"certificates.k8s.io":          {"CertificateSigningRequest"},
	"networking.k8s.io":            {"IngressClass"},
	"node.k8s.io":                  {"RuntimeClass"},
	"policy":                       {"PodSecurityPolicy"},
	"rbac.authorization.k8s.io":    {"ClusterRole", "ClusterRoleBinding"},
	"scheduling.k8s.io":            {"PriorityClass"},
	"storage.k8s.io":               {"CSIDriver", "CSINode", "StorageClass", "VolumeAttachment"},
}

func (i id) isClusterScoped() bool {
	isOldFlowControl := i.group == "flowcontrol.apiserver.k8s.io" && i.version == "v1beta1"
	return isOldFlowControl || slices.Contains(clusterKinds[i.group], i.kind)
}

// noNamespace stands for that of a cluster-scoped object, and can equal no real one.
const noNamespace = "(none)"

// effective returns the id as it is compared: a namespace that is left out is the default one.
func (i id) effective() id {
	if i.isClusterScoped() {
		i.namespace = noNamespace
	} else if i.namespace == "" {
		i.namespace = "default"
	}
	return i
}

func (i id) String() string {
	if i.namespace == "" {
		return i.kind + " " + syntax.Quote(i.name)
	}
	return i.kind + " " + syntax.Quote(i.name) + " in the namespace " + syntax.Quote(i.namespace)
}

// resource is an object on its way through a build. Its slices are shared with the base that it came from.
type resource struct {
	root *syntax.Node
	// borrowed means that the tree is a base's, which other builds share.
	borrowed bool
	// edited means that it may differ from the text of its file.
	edited bool
	// isRendered means that it comes from a chart.
	isRendered bool
	id         id
	// previous are the ids that it had before each step that may rename it, oldest first.
	previous           []id
	prefixes, suffixes []string
	// writtenAs is rules.Object.Identity.
	writtenAs  string
	includedAt syntax.Span
	needsHash  bool
	// variables are the vars that take their value from it.
	variables []*syntax.Node
}

func newResource(root *syntax.Node) *resource {
	r := &resource{root: root, id: idOf(root)}
	r.writtenAs = r.id.kind + "/" + r.id.namespace + "/" + r.id.name
	return r
}

// edit returns a tree that may be changed.
func (r *resource) edit() *syntax.Node {
	r.edited = true
	if r.borrowed {
		r.root, r.borrowed = r.root.Clone(), false
	}
	return r.root
}

// rememberID keeps the present id, by which patches and references can then still find the object.
func (r *resource) rememberID() { r.previous = append(slices.Clip(r.previous), r.id) }

func (r *resource) originalID() id {
	if len(r.previous) > 0 {
		return r.previous[0]
	}
	return r.id
}

// hadID reports whether the present id, or any before it, passes a test.
func (r *resource) hadID(test func(id) bool) bool {
	return test(r.id) || slices.ContainsFunc(r.previous, test)
}

func (r *resource) nameNode() *syntax.Node {
	return cmp.Or(r.root.Get("metadata").Entry("name"), r.root)
}

func (r *resource) file() string { return r.root.Span.Location().Path }
