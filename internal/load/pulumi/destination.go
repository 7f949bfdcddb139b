package pulumi

import (
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// Destination gives the name that Pulumi makes up, and the provider's namespace.
func (r *Resource) Destination(object *rules.Object) rules.Destination {
	to := rules.Destination{Withheld: r.Patch || r.dead || r.foreign || r.adopts(), Resolve: r.Program.nameFrom}
	if metadata := object.Root.Get("metadata"); !r.Inline && metadata.Get("name").Empty() {
		to.Name, _ = r.physicalName()
	}
	if !object.Root.At("metadata", "namespace").Empty() {
		return to
	}
	switch provider, certain := r.provider(); {
	case !certain:
		to.NamespaceUnknown = true
	case provider == nil:
		to.NamespaceUnknown = r.Program.project.setting("kubernetes:namespace") != unset
	case !provider.Inputs.Get("namespace").Empty():
		to.Namespace, certain = r.Program.nameFrom(provider.Inputs.Get("namespace"))
		to.NamespaceUnknown = !certain
	}
	return to
}

// nameFrom returns a literal, or the name of the object that a value reads it from.
func (p *Program) nameFrom(value *syntax.Node) (string, bool) {
	if target := p.referent(value, namePath); target != nil && target.Object != nil {
		return target.physicalName()
	}
	return value.Str()
}

// physicalName returns the object's name, or an example of it if Pulumi adds a random suffix.
func (r *Resource) physicalName() (string, bool) {
	if name := r.Inputs.At("metadata", "name"); !name.Empty() {
		return name.Str()
	}
	if logical, known := r.Name.Str(); known {
		return kebab(logical) + autoSuffix, true
	}
	return "", false
}
