package custom

import (
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/conform"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// resource checks one custom resource. The walk of package rules
// has already reported wrong shapes, enums, and unknown and missing fields.
type resource struct {
	*rules.Pass
	// budget is the CEL cost that the server would still spend on this object.
	budget int64
	// untyped is set below a value with no type, where the server runs no rules.
	untyped bool
	lookup  syntax.Lookup
}

func checkResource(p *rules.Pass, root *syntax.Node) {
	kind := p.Object.Schema
	if !kind.Custom {
		return
	}
	r := resource{Pass: p, budget: celconfig.RuntimeCELCostBudget}
	r.checkGeneratedName(root.Get("metadata"), kind.Type().Child("metadata"))
	sound := r.check(root, kind.Type())
	if whole, ok := kind.JSONSchema.(*conform.Schema); ok && sound {
		whole.Check(p, root, r.validatedValue(root, kind.Type(), nil))
	}
}

// check reports whether it knows of no mistake at or below n, failed rules
// aside. As on the server, rules run only on such a value: they assume it.
func (r *resource) check(n *syntax.Node, t *schema.Type) (sound bool) {
	switch {
	case n.Is(syntax.Invalid):
		return false
	case t == nil || n.Kind == syntax.Unknown || n.Kind == syntax.Null:
		return true
	}
	sound = true
	switch n.Kind {
	case syntax.Choice:
		for _, alternative := range n.Items {
			sound = r.check(alternative, t) && sound
		}
		return sound
	case syntax.Mapping:
		outer := r.untyped
		r.untyped = outer || t.Shape == schema.Any
		sound = r.checkMapping(n, t)
		r.untyped = outer
	case syntax.List:
		for _, item := range n.Items {
			sound = r.check(item, t.Elem) && sound
		}
		sound = r.checkDistinct(n, t) && sound
	case syntax.String:
		sound = r.checkFormat(n, t)
	}
	if t.Constraints == nil || n.Is(syntax.Invalid) {
		return sound
	}
	compiled := compiledOf(t)
	if !r.checkBounds(n, t, compiled) || !sound {
		return false
	}
	if logic := compiled.logic(); logic != nil && n.Settled() && !logic.Check(r.Pass, n, r.validatedValue(n, t, nil)) {
		return false
	}
	if !r.untyped {
		r.checkRules(n, t, compiled)
	}
	return true
}

func (r *resource) checkMapping(n *syntax.Node, t *schema.Type) bool {
	sound := true
	for _, entry := range n.Items {
		switch field := t.Field(entry.Key); {
		case field == nil && t.Shape == schema.Map:
			sound = r.check(entry, t.Elem) && sound
		case field == nil:
			sound = sound && (t.Open || t.Shape != schema.Object)
		case !field.Discarded:
			sound = r.check(entry, field.Type) && sound
		}
	}
	for _, field := range t.Fields {
		if !field.Required {
			continue
		}
		if entry := r.lookup.Get(n, field.Name); entry == nil || entry.Absent() && !field.Type.Nullable {
			sound = false
		}
	}
	if t.Embedded {
		checkEmbedded(r.Pass, n)
	}
	return sound
}
