package pulumi

import (
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/script"
)

// urn is what Pulumi tells resources apart by: the types of a resource and its parents, and its logical name.
type urn struct {
	types, name string
	// above is the parent beyond which the types cannot be told, or nil.
	above *Resource
	// context keeps apart those that may not be made in one run.
	context *script.Context
}

// ownType returns the type that a resource registers, or "".
func (r *Resource) ownType() string {
	switch {
	case r.Token == componentToken:
		return r.componentType
	case !strings.HasPrefix(r.Token, customResourceToken):
		return r.Token
	case r.Object == nil:
		return ""
	}
	return tokenOf(r.Object.APIVersion, r.kind()) + strings.TrimPrefix(r.Token, customResourceToken)
}

// urn returns the resource's, and whether it is certain.
func (r *Resource) urn() (urn, bool) {
	name, isKnown := r.Name.Str()
	own := urn{types: r.ownType(), name: name, context: r.context}
	isKubernetesType := isKubernetes(r.Token) || r.Token == componentToken
	if !isKnown || !isKubernetesType || own.types == "" || r.dead || r.Inline || r.transformed() || r.Inputs.Entry("resourcePrefix") != nil {
		return own, false
	}
	for child, depth := r, 0; depth < maxParents; depth++ {
		given := child.Options.Get("parent")
		if given.Absent() {
			return own, true
		}
		parent := r.Program.referent(given, nil)
		if parent == nil || parent.ownType() == "" {
			own.above = child
			if parent != nil {
				own.above = parent
			}
			return own, child != r || parent != nil
		}
		child, own.types = parent, parent.ownType()+"$"+own.types
	}
	return own, false
}

func (p *Program) checkURNs(pass *rules.Pass) {
	first, reported := map[urn]*Resource{}, map[*Resource]bool{}
	for _, r := range p.Resources {
		own, isCertain := r.urn()
		earlier := first[own]
		if !isCertain || earlier == nil && !r.repeated {
			if isCertain {
				first[own] = r
			}
			continue
		}
		// A function that nothing in sight calls may be a test, which runs a program several times.
		if earlier != nil && earlier.TypeSpan == r.TypeSpan && r.context != nil && p.folders == nil {
			continue
		}
		// The children of two components that have one URN are no further mistakes.
		reported[r] = true
		if r.foreign || reported[p.referent(r.Options.Entry("parent"), nil)] {
			continue
		}
		p.focus(pass, r)
		at := r.Name.Span.FirstLine()
		if r.Name.Span.Source == nil || earlier != nil && earlier.TypeSpan != r.TypeSpan {
			at = placeOf(r.Name)
		}
		const stops = `so Pulumi stops with "Duplicate resource URN"`
		switch {
		case earlier == nil:
			pass.ReportSpan(duplicateURN, nil, at, "each round of the loop names its %s %s, "+stops+" if there are two; put the item in the name",
				lastPart(r.ownType()), syntax.Quote(own.name)).As(rules.Warning)
		case earlier.TypeSpan == r.TypeSpan && earlier.Name.Span == r.Name.Span:
			pass.ReportSpan(duplicateURN, nil, at, "this %s is made more than once under the name %s, "+stops+"; put what differs in the name",
				lastPart(r.ownType()), syntax.Quote(own.name))
		default:
			pass.ReportSpan(duplicateURN, nil, at, "another %s has the logical name %s, "+stops+"; rename one", lastPart(r.ownType()), syntax.Quote(own.name)).
				SeeAt(earlier.Name.Span.FirstLine().Location(), "the other is named here")
		}
	}
}
