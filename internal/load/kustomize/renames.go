package kustomize

import (
	"slices"

	"pulumi-k8s-lsp/internal/syntax"
)

// followRenames makes each reference to an object that was renamed or moved name it as it now is.
func (b *builder) followRenames() {
	byFormerName := map[string][]*resource{}
	for _, r := range b.resources {
		for _, former := range r.previous {
			if named := byFormerName[former.name]; len(named) == 0 || named[len(named)-1] != r {
				byFormerName[former.name] = append(named, r)
			}
		}
	}
	if len(byFormerName) == 0 {
		return
	}
	references := slices.Clip(builtin().references)
	for _, configuration := range b.configurations {
		for _, item := range configuration.Get("nameReference").Elements() {
			references = append(references, reference{typeFilterOf(item), specsIn(item.Get("fieldSpecs"))})
		}
	}
	// Most kinds of reference have nothing to follow.
	references = slices.DeleteFunc(slices.Clone(references), func(ref reference) bool {
		return !slices.ContainsFunc(b.resources, func(r *resource) bool { return slices.ContainsFunc(r.previous, ref.to.matches) })
	})
	for _, r := range b.resources {
		// A field is followed once, even if several specs name it.
		followed := map[*syntax.Node]bool{}
		for _, ref := range references {
			f := follower{builder: b, from: r, to: ref.to, byFormerName: byFormerName, followed: followed}
			fieldWriter{builder: b, visit: f.follow}.write(r, ref.fields)
		}
	}
}

// follower updates one object's references to one kind.
type follower struct {
	*builder
	from         *resource
	to           typeFilter
	byFormerName map[string][]*resource
	followed     map[*syntax.Node]bool
}

func (f follower) follow(field *syntax.Node) {
	if field.Kind == syntax.List {
		for _, item := range field.Items {
			f.follow(item)
		}
		return
	}
	name, namespace := field, (*syntax.Node)(nil)
	if field.Kind == syntax.Mapping {
		name, namespace = field.Entry("name"), field.Entry("namespace")
	}
	if !name.Scalar() || f.followed[name] {
		return
	}
	meant := f.meantBy(name, namespace)
	if meant == nil {
		return
	}
	f.followed[name] = true
	f.rewrite(name, meant.id.name, nil)
	switch {
	case field == name || meant.id.namespace == "":
	case namespace != nil:
		f.rewrite(namespace, meant.id.namespace, nil)
	default:
		field.Add(f.made(syntax.String, "namespace", meant.id.namespace, name.Mention()))
	}
}

// meantBy returns the object that a name stood for, or nil. The namespace is nil if the reference has none.
func (f follower) meantBy(name, namespace *syntax.Node) *resource {
	candidates := slices.DeleteFunc(slices.Clone(f.byFormerName[name.Text]), func(r *resource) bool {
		isOtherRole := name.Parent.Key == "roleRef" && name.Parent.Get("kind").Present() && !name.Parent.Get("kind").Equals(r.id.kind)
		return isOtherRole || !slices.ContainsFunc(r.previous, f.to.matches) || !f.canSee(r)
	})
	if namespace != nil {
		wasIn := func(r *resource) bool { return r.originalID().effective().namespace == namespace.Text }
		isIn := func(r *resource) bool { return r.id.effective().namespace == namespace.Text }
		if slices.ContainsFunc(f.resources, func(r *resource) bool { return wasIn(r) && f.canSee(r) }) {
			isIn = wasIn
		}
		candidates = slices.DeleteFunc(candidates, func(r *resource) bool { return !isIn(r) })
	}
	// Of several, the one that went through the same prefixes and suffixes is meant.
	for _, allowsNone := range [...]bool{true, false} {
		if len(candidates) > 1 {
			candidates = slices.DeleteFunc(candidates, func(r *resource) bool {
				return !endAlike(r.prefixes, f.from.prefixes, allowsNone) || !endAlike(r.suffixes, f.from.suffixes, allowsNone)
			})
		}
	}
	if len(candidates) == 0 {
		return nil
	}
	if slices.ContainsFunc(candidates, func(r *resource) bool { return r.id.name != candidates[0].id.name }) {
		f.fail(buildFailure, name.Mention(), "%s may mean %s or %s, so kustomize stops", name.Show(), candidates[0].id, candidates[len(candidates)-1].id)
		return nil
	}
	return candidates[0]
}

// canSee reports whether the referring object can mean another, going by their namespaces.
func (f follower) canSee(r *resource) bool {
	own, other := f.from.id.effective().namespace, r.id.effective().namespace
	if own == other || own == noNamespace || other == noNamespace {
		return true
	}
	return r.id.kind == "ServiceAccount" && slices.ContainsFunc(f.from.root.Get("subjects").Elements(), func(subject *syntax.Node) bool {
		return subject.Get("kind").Equals("ServiceAccount") && subject.Get("namespace").Equals(r.id.namespace)
	})
}

// endAlike reports whether the shorter of two lists is the end of the other. An empty one counts only if allowed, or if both are.
func endAlike(a, b []string, allowsNone bool) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	if len(a) == 0 {
		return allowsNone || len(b) == 0
	}
	return slices.Equal(a, b[len(b)-len(a):])
}
