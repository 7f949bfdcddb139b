package custom

import (
	"errors"
	regexpsyntax "regexp/syntax"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// checkKeywords checks each key of a schema by itself.
func (d *definition) checkKeywords(s *syntax.Node, at place) {
	for _, entry := range s.Items {
		// Most of a schema is descriptions.
		if entry.Key == "description" && entry.Kind == syntax.String {
			continue
		}
		if at.untyped {
			d.checkKeywordShape(entry)
		}
		if !entry.Present() {
			continue
		}
		switch entry.Key {
		case "type":
			if entry.Equals("null") {
				d.Report(invalidSchema, entry, `type cannot be "null"; name the value's type and set nullable: true`)
			}
			expect.OneOf(d.Pass, entry, "object", "array", "string", "integer", "number", "boolean")
		case "$ref":
			d.ReportKey(invalidSchema, entry, "a CRD cannot use $ref; write the schema out in its place")
		case "id", "$schema", "patternProperties", "definitions", "dependencies", "additionalItems":
			if entry.Filled() || entry.Key == "dependencies" || entry.Key == "additionalItems" {
				d.forbid(entry, "in a CRD")
			}
		case "uniqueItems":
			if entry.True() {
				d.ReportKey(invalidSchema, entry, "a CRD cannot use uniqueItems; set x-kubernetes-list-type: set instead")
			}
		case "x-kubernetes-preserve-unknown-fields":
			if entry.False() {
				d.forbid(entry, "with the value false; leave it out")
			}
		case "items":
			if entry.Kind == syntax.List && entry.Filled() {
				d.ReportKey(invalidSchema, entry, "items must be one schema for all items, not a list")
			}
		case "additionalProperties":
			if entry.Kind != syntax.Mapping && entry.Kind != syntax.Bool {
				d.Report(invalidSchema, entry, "additionalProperties must be a schema such as {type: string}, or true, but is %s",
					entry.Show())
				entry.Mark(syntax.Invalid)
			}
		case "pattern":
			d.checkPattern(entry)
		case "default":
			if at.inRootMetadata {
				d.forbid(entry, "for a resource's own apiVersion, kind or metadata")
			}
		}
	}
}

func (d *definition) forbid(entry *syntax.Node, why string) {
	d.ReportKey(invalidSchema, entry, "%s cannot be used %s", d.Name(entry), why).
		Suggest("Remove "+d.Name(entry), entry.Remove())
	entry.Mark(syntax.Invalid)
}

// checkKeywordShape checks a keyword's type where the structural walk does not reach. The server
// refuses a keyword of the wrong type there too, but silently drops an unknown one.
func (d *definition) checkKeywordShape(entry *syntax.Node) {
	field := d.keywords.Field(entry.Key)
	if field == nil {
		var names []string
		for _, known := range d.keywords.Fields {
			names = append(names, known.Name)
		}
		if nearest := rules.Nearest(entry.Key, names); nearest != "" {
			d.ReportKey(invalidSchema, entry, "the server ignores %s; did you mean %q?", syntax.Quote(entry.Key), nearest).
				As(rules.Warning).Suggest("Change to "+nearest, entry.Container().Dialect().Rename(entry, nearest))
		}
		return
	}
	d.checkShape(entry, field.Type)
}

func (d *definition) checkShape(n *syntax.Node, t *schema.Type) {
	want := [...]syntax.Kind{
		schema.Object: syntax.Mapping, schema.Map: syntax.Mapping, schema.List: syntax.List, schema.String: syntax.String,
		schema.Boolean: syntax.Bool, schema.Integer: syntax.Int, schema.Number: syntax.Int, schema.Quantity: syntax.Unknown,
	}[t.Shape]
	_, whole := n.Int()
	switch {
	case !n.Present() || want == syntax.Unknown || n.Kind == syntax.Float && want == syntax.Int && (whole || t.Shape == schema.Number):
	case n.Kind != want:
		d.Report(invalidSchema, n, "%s must be %s, but is %s", d.Name(n), want, n.Show())
		n.Mark(syntax.Invalid)
	case t != d.keywords:
		for _, item := range n.Items {
			if child := t.Child(item.Key); child != nil {
				d.checkShape(item, child)
			} else if t.Elem != nil {
				d.checkShape(item, t.Elem)
			}
		}
	}
}

func (d *definition) checkPattern(pattern *syntax.Node) {
	text, _ := pattern.Str()
	var cause *regexpsyntax.Error
	if errors.As(compilePattern(text).err, &cause) {
		d.Report(invalidSchema, pattern, "the pattern is not in Go's syntax, which has no lookaround or backreferences: %s at %s",
			cause.Code, syntax.Quote(cause.Expr))
	}
}
