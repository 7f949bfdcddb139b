package assist

import (
	"slices"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// Hover is what is known of the text at a location.
type Hover struct {
	Location syntax.Location
	Prose
}

// HoverAt describes the field under the cursor, or returns nil.
func (d Document) HoverAt(offset int) *Hover {
	if hover := d.hoverInChart(offset); hover != nil {
		return hover
	}
	at := d.parse(offset).at(offset)
	if at.object == nil {
		return nil
	}
	hover := &Hover{Location: at.node.Span.Location()}
	if at.onKey {
		hover.Location = at.node.KeySpan.Location()
	}
	kind := d.kindOf(at.object)
	t, field := d.typeOf(at.object, at.node)
	switch fieldPath := at.node.PathFrom(at.object.Root); {
	case kind == nil || d.IsProgram():
		// The language's own server describes the types.
	case fieldPath == "kind" || fieldPath == "apiVersion":
		hover.Prose = describeKind(kind)
	case field != nil:
		owner, _ := d.typeOf(at.object, fieldOwner(at.node))
		hover.Prose = describeField(kind, owner, field)
	case t != nil && t.Doc.String() != "":
		hover.Prose = paragraphs(joined(": ", code(at.node.Key), words(typeName(t))), words(t.Doc.String()), describeOrigin(kind))
	}
	hover.Prose = paragraphs(describeChange(at), hover.Prose)
	if hover.Plain == "" {
		return nil
	}
	return hover
}

// WithLive puts a field's value in the cluster at the top of a hover, which may be nil.
func (h *Hover) WithLive(field *engine.LiveField, at syntax.Location) *Hover {
	if h == nil {
		h = &Hover{Location: at}
	}
	value := words("In the cluster, at the last check: a value that is not shown")
	if field.Shown != "" {
		value = labelled("In the cluster, at the last check", field.Shown)
	}
	h.Prose = paragraphs(value, labelled("Managed by", field.Managers...), h.Prose)
	return h
}

// fieldOwner returns the mapping whose field holds the node.
func fieldOwner(node *syntax.Node) *syntax.Node {
	owner := node.Parent
	for owner != nil && owner.Kind != syntax.Mapping {
		owner = owner.Parent
	}
	return owner
}

func describeKind(kind *schema.Kind) Prose {
	scope, description := "cluster-scoped", ""
	if kind.Namespaced {
		scope = "namespaced"
	}
	if t := kind.Type(); t != nil {
		description = t.Doc.String()
	}
	var history []Prose
	for _, event := range []struct {
		what    string
		release schema.Release
	}{{"Since", kind.Introduced}, {"Deprecated in", kind.Deprecated}, {"Removed in", kind.Removed}} {
		if event.release != 0 {
			history = append(history, words(event.what+" Kubernetes "+event.release.String()+"."))
		}
	}
	if kind.Replacement != "" {
		history = append(history, labelled("Replaced by", kind.Replacement))
	}
	return paragraphs(joined(" ", code(kind.Kind), words("("+kind.APIVersion()+", "+scope+")")),
		words(description), joined(" ", history...), describeOrigin(kind))
}

func describeField(kind *schema.Kind, owner *schema.Type, field *schema.Field) Prose {
	t, traits := field.Type, typeName(field.Type)
	if field.Required {
		traits += ", required"
	}
	if field.Deprecated {
		traits += ", deprecated"
	}
	description := field.Doc.String()
	if description == "" {
		description = t.Doc.String()
	}
	parts := []Prose{joined(": ", code(field.Name), words(traits)), words(description)}
	if field.Default != "" {
		parts = append(parts, labelled("Default", field.Default))
	}
	parts = append(parts, labelled("Allowed", t.Enum...))
	if t.Shape == schema.List && t.Elem != nil {
		parts = append(parts, labelled("Allowed items", t.Elem.Enum...))
	}
	if t.Constraints != nil {
		if t.Constraints.Pattern != "" {
			parts = append(parts, labelled("Pattern", t.Constraints.Pattern))
		}
		for _, validation := range t.Constraints.Validations {
			parts = append(parts, joined(": ", labelled("Rule", validation.Rule), words(validation.Message)))
		}
	}
	if field.Gate != "" {
		parts = append(parts, labelled("Dropped without the feature gate", field.Gate))
	}
	if owner != nil && !kind.Custom {
		if first, last, ok := schema.FieldReleases(owner.Name, field.Name); ok {
			parts = append(parts, words(describeReleases(first, last)))
		}
	}
	return paragraphs(append(parts, describeOrigin(kind))...)
}

func describeReleases(first, last schema.Release) string {
	switch {
	case last < schema.Newest:
		return "Removed in Kubernetes " + (last + 1).String() + "."
	case first > schema.Oldest:
		return "Since Kubernetes " + first.String() + "."
	}
	return "In Kubernetes " + first.String() + " to " + last.String() + "."
}

func describeOrigin(kind *schema.Kind) Prose { return words("Schema: " + rules.ShortOrigin(kind)) }

// typeName says in a few words what a type takes.
func typeName(t *schema.Type) (name string) {
	// An OpenAPI document may define lists and maps of each other.
	var outer []*schema.Type
	for ; t != nil && (t.Shape == schema.List || t.Shape == schema.Map) && !slices.Contains(outer, t); t = t.Elem {
		name, outer = name+shapeNames[t.Shape]+" of ", append(outer, t)
	}
	switch {
	case t == nil:
		return name + shapeNames[schema.Any]
	case t.Shape == schema.Object && t.Name != "":
		return name + rules.BareName(t.Name)
	case t.Format == "byte":
		return name + "base64 string"
	}
	return name + shapeNames[t.Shape]
}

var shapeNames = [...]string{
	schema.Any: "any value", schema.Object: "object", schema.Map: "map", schema.List: "list", schema.String: "string",
	schema.Integer: "integer", schema.Number: "number", schema.Boolean: "boolean",
	schema.IntOrString: "integer or string", schema.Quantity: "quantity",
}
