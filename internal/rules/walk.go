package rules

import (
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// Typed is a node with its place in the schema.
type Typed struct {
	Node *syntax.Node
	Type *schema.Type
	// Decoded means that the server reads the node into a Go type, rather than against a CRD.
	Decoded bool
	// Dropped means that the server reads the node, then discards it unvalidated.
	Dropped bool
	// OtherKeys marks a mapping with a key that is none of its type's fields.
	OtherKeys bool
}

// StructureChecks judge a tree against its schema. They come before all other
// checks, and leave what they report unknown to those.
type StructureChecks struct {
	// Kind judges the object's apiVersion and kind. It returns false if the
	// object has been reported, and cannot be checked further.
	Kind func(*Pass) bool
	// Value judges each node in turn. The field is nil for items and map values.
	Value func(*Pass, Typed, *schema.Field)
	// Mappings judges the keys of all mappings, parents first, once the walk is done.
	Mappings func(*Pass, []Typed)
}

// checkStructure appends the object's mappings, with their types, to buffer.
func (p *Pass) checkStructure(root *schema.Type, buffer []Typed) []Typed {
	w := walk{pass: p, mappings: buffer}
	w.visit(Typed{Node: p.Object.Root, Type: root, Decoded: !p.Object.Schema.Custom}, nil)
	p.registry.structure.Mappings(p, w.mappings)
	for _, node := range w.gated {
		// Null or an empty string sets nothing, whether the gate is open or not.
		if node.Absent() || node.Equals("") {
			node.Kind = syntax.Null
		} else {
			node.Forget()
		}
	}
	return w.mappings
}

// walk pairs a tree with its schema.
type walk struct {
	pass     *Pass
	mappings []Typed
	// gated are the values behind a closed feature gate. The server reads them, so
	// their structure counts, but no other check may rely on them.
	gated []*syntax.Node
}

func (w *walk) visit(at Typed, field *schema.Field) {
	node, t := at.Node, at.Type
	if t == nil {
		return
	}
	if node.Kind == syntax.Choice {
		for _, at.Node = range node.Items {
			w.visit(at, field)
		}
		return
	}
	at.Decoded = at.Decoded || t.Name == "meta/v1.ObjectMeta"
	w.pass.registry.structure.Value(w.pass, at, field)
	if field != nil && field.Gate != "" && !at.Dropped && !w.pass.Object.KeepsGated(node) {
		at.Dropped, w.gated = true, append(w.gated, node)
	}

	switch {
	case !node.Known():
	case node.Kind == syntax.List && t.Shape == schema.List:
		at.Type = t.Elem
		for _, at.Node = range node.Items {
			w.visit(at, nil)
		}
	case node.Kind == syntax.Mapping && (t.Shape == schema.Object || t.Shape == schema.Map || len(t.Fields) > 0):
		place := len(w.mappings)
		w.mappings = append(w.mappings, at)
		for _, entry := range node.Items {
			child := Typed{Node: entry, Type: t.Elem, Decoded: at.Decoded, Dropped: at.Dropped}
			field := t.Field(entry.Key)
			if field != nil {
				child.Type = field.Type
				child.Dropped = at.Dropped || field.Unvalidated && field.Gate == "" || field.Discarded ||
					entry.Key == "status" && w.dropsStatus(node)
			} else {
				w.mappings[place].OtherKeys = true
			}
			w.visit(child, field)
		}
	}
}

// dropsStatus reports whether mapping is a built-in object, whose status the server resets on create.
func (w *walk) dropsStatus(mapping *syntax.Node) bool {
	object := w.pass.Object
	return !object.Schema.Custom && (mapping == object.Root || mapping.Name() == "volumeClaimTemplates")
}

// KeepsGated reports whether the server keeps and validates a field although its feature
// gate is closed. It clears such fields in a Job, but not in a CronJob's template for one.
func (o *Object) KeepsGated(entry *syntax.Node) bool {
	return o.Kind == "CronJob" && entry.Container() == o.Root.At("spec", "jobTemplate", "spec")
}
