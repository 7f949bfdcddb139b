package assist

import (
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// These bound a blank value, since a recursive type may require itself in several fields.
const (
	maxBlankDepth = 6
	maxBlankSize  = 1000
)

// blank returns a value for the user to fill in: a type's required parts and no more.
func blank(t *schema.Type) any { return new(blanker).value(t, 0) }

// requiredBlanks returns a blank for each field that an object requires.
func requiredBlanks(t *schema.Type) syntax.Pairs { return new(blanker).fields(t, 0) }

type blanker struct{ size int }

func (b *blanker) value(t *schema.Type, depth int) any {
	b.size++
	switch {
	case t == nil || depth > maxBlankDepth || b.size > maxBlankSize:
	case t.Shape == schema.Object:
		return b.fields(t, depth+1)
	case t.Shape == schema.List:
		return []any{b.value(t.Elem, depth+1)}
	case t.Shape == schema.Boolean:
		return false
	case t.Shape == schema.Integer || t.Shape == schema.Number || t.Shape == schema.IntOrString:
		return 1
	case t.Shape == schema.String && len(t.Enum) > 0:
		return t.Enum[0]
	case t.Shape == schema.String || t.Shape == schema.Quantity:
		return ""
	}
	return syntax.Pairs{}
}

func (b *blanker) fields(t *schema.Type, depth int) syntax.Pairs {
	pairs := syntax.Pairs{}
	for _, field := range t.Fields {
		if field.Required {
			pairs = append(pairs, syntax.Pair{Key: field.Name, Value: b.value(field.Type, depth)})
		}
	}
	return pairs
}
