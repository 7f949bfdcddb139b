package pulumi

import (
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/script"
)

// The outputs by which one resource names another.
var (
	namePath      = []string{"metadata", "name"}
	namespacePath = []string{"metadata", "namespace"}
	idPath        = []string{"id"}
)

// maxNamesakes bounds the resources that are kept for one kind and name.
const maxNamesakes = 16

type declaredName struct{ kind, name string }

// named returns the resources of a kind that a value names, through an output or by a literal name.
func (p *Program) named(from *Resource, value *syntax.Node, kind string) []*Resource {
	if target := p.referent(value, namePath, idPath); target != nil && target.kind() == kind {
		return []*Resource{target}
	}
	name, known := value.Str()
	if !known {
		return p.namedAlike(from, value, kind)
	}
	var found []*Resource
	for _, candidate := range p.declaredAs(kind, name) {
		if mayShareCluster(from, candidate) {
			found = append(found, candidate)
		}
	}
	return found
}

// declaredAs returns the resources of a kind that have a literal name.
func (p *Program) declaredAs(kind, name string) []*Resource {
	if p.declared == nil {
		p.declared = map[declaredName][]*Resource{}
		for _, r := range p.Resources {
			own, known := r.Inputs.At("metadata", "name").Str()
			if key := (declaredName{r.kind(), own}); known && !r.dead && len(p.declared[key]) < maxNamesakes {
				p.declared[key] = append(p.declared[key], r)
			}
		}
	}
	return p.declared[declaredName{kind, name}]
}

// maxCompared bounds the search for a resource whose name is computed.
const maxCompared = 500

// namedAlike returns the resources of a kind whose name is the same computed value.
func (p *Program) namedAlike(from *Resource, value *syntax.Node, kind string) (found []*Resource) {
	if value.Absent() || len(p.Resources) > maxCompared {
		return nil
	}
	for _, other := range p.Resources {
		if other.kind() == kind && !other.dead && mayShareCluster(from, other) && p.same(value, other.Inputs.At("metadata", "name")) {
			found = append(found, other)
		}
	}
	return found
}

// mayShareCluster is false for resources that are never made together, or have two providers, which may be two clusters.
func mayShareCluster(a, b *Resource) bool {
	own, _ := a.provider()
	theirs, _ := b.provider()
	return (own == nil || theirs == nil || own == theirs) && !b.context.Excludes(a.context)
}

// same reports whether two values are certainly equal: both absent, one text, or one output.
func (p *Program) same(a, b *syntax.Node) bool {
	if a.Absent() || b.Absent() || a.Known() || b.Known() {
		return a.Absent() && b.Absent() || a.Scalar() && b.Equals(a.Text)
	}
	if x, y := script.OriginOf(a), script.OriginOf(b); x != nil && y != nil && x.Value.Identity() == y.Value.Identity() {
		return true
	}
	if x, y := expansionOf(a), expansionOf(b); x != nil && y != nil && x.entry.Kind == syntax.String && x.entry.Text == y.entry.Text {
		return true
	}
	target := p.referent(a, namePath, idPath)
	return target != nil && target == p.referent(b, namePath, idPath)
}

// sameNamespace is same, where one value may be a Namespace's literal name and the other its output.
func (p *Program) sameNamespace(a, b *syntax.Node) bool {
	first, firstKnown := p.nameFrom(a)
	second, secondKnown := p.nameFrom(b)
	return p.same(a, b) || firstKnown && secondKnown && first == second
}
