// Package assist answers an editor's questions about a place in a file:
// completion, hover, navigation, renaming and outlines. All of it works on
// half-typed text. Offsets are bytes; it knows no protocol.
package assist

import (
	"slices"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/load/helm"
	"pulumi-k8s-lsp/internal/load/pulumi"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/settings"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// Document is a file in its workspace. Known must be up to date with this text.
type Document struct {
	engine.File
	Engine *engine.Engine
	Known  *engine.Knowledge
}

// parsed is some or all of a document, as trees.
type parsed struct {
	Document
	source  *syntax.Source
	objects []*rules.Object
	// roots holds the objects, and for plain YAML every other document too.
	roots []*syntax.Node
	// unit is set if a loader handles the file.
	unit *rules.Unit
	// program is set for Pulumi YAML, and expanded holds its objects with their variables filled in.
	program  *pulumi.Program
	expanded []*rules.Object
}

// everywhere makes parse read the whole file.
const everywhere = -1

// parse reads the part of the file around offset.
func (d Document) parse(offset int) *parsed {
	p := &parsed{Document: d}
	if len(d.Text) > syntax.MaxFileSize {
		return p
	}
	if helm.IsValuesFile(d.Known.Files, d.Path, d.Text) {
		p.parseValues()
		return p
	}
	input := d.Engine.Input(d.Known, d.File)
	program, unit := pulumi.ReadYAML(input)
	p.source, p.unit = input.Source, unit
	if unit == nil {
		p.source, p.unit = d.Engine.Claim(d.Known, d.File)
	}
	if p.unit != nil {
		p.objects = p.unit.Objects
		for _, object := range p.objects {
			p.roots = append(p.roots, object.Root)
		}
		if program != nil && program.Document != nil {
			p.adoptYAMLProgram(program)
		}
		return p
	}
	if d.IsProgram() {
		return p
	}
	p.source.Dialect = yaml.DialectOf(d.Text)
	for _, part := range yaml.Split(d.Text) {
		if offset == everywhere || part.Start <= offset && (offset < part.End || part.End == len(d.Text)) {
			p.roots = append(p.roots, yaml.ParsePart(p.source, part, rules.ManifestOptions).Roots...)
		}
	}
	p.objects = rules.Manifests(rules.Manifest, p.roots...)
	return p
}

// spot is a node in its object, if it has one.
type spot struct {
	node   *syntax.Node
	onKey  bool
	object *rules.Object
}

// find returns the first node, deepest first, whose key or value passes a test.
func (p *parsed) find(isKey, isValue func(*syntax.Node) bool) (found spot) {
	var search func(*syntax.Node) bool
	search = func(node *syntax.Node) bool {
		found.onKey = isKey(node)
		if found.onKey || len(node.Items) == 0 && isValue(node) {
			found.node = node
			return true
		}
		return slices.ContainsFunc(node.Items, search)
	}
	if !slices.ContainsFunc(p.roots, search) {
		return spot{}
	}
	objects := slices.Concat(p.objects, p.expanded)
	for above := found.node; above != nil && found.object == nil; above = above.Parent {
		if i := slices.IndexFunc(objects, func(object *rules.Object) bool { return object.Root == above }); i >= 0 {
			found.object = objects[i]
		}
	}
	return found
}

// at returns the key or scalar under the cursor.
func (p *parsed) at(offset int) spot {
	return p.find(
		func(n *syntax.Node) bool { return p.covers(n.KeySpan.Location(), offset) },
		func(n *syntax.Node) bool { return p.covers(n.Span.Location(), offset) },
	)
}

// covers counts a cursor at either end as inside.
func (d Document) covers(at syntax.Location, offset int) bool {
	return at.Path == d.Path && at.Start < at.End && at.Start <= offset && offset <= at.End
}

// kindOf returns an object's schema, or nil.
func (d Document) kindOf(object *rules.Object) *schema.Kind {
	switch {
	case object == nil:
		return nil
	case settings.IsFile(d.Path):
		return settings.Kind(engine.Registry())
	case object.Origin == rules.Tool:
		return object.Schema
	}
	kind, _ := d.Engine.Schemas(d.Known).Resolve(rules.TypeName{APIVersion: object.APIVersion, Kind: object.Kind}, d.Path)
	return kind
}

// typeOf returns the type of a node of an object, and its field if it has one.
func (d Document) typeOf(object *rules.Object, node *syntax.Node) (*schema.Type, *schema.Field) {
	switch {
	case object == nil || node == nil:
		return nil, nil
	case node == object.Root:
		if kind := d.kindOf(object); kind != nil {
			return kind.Type(), nil
		}
		return nil, nil
	}
	above, field := d.typeOf(object, node.Parent)
	switch {
	case above == nil || node.Parent.Kind == syntax.Choice:
		return above, field
	case node.Parent.Kind == syntax.Mapping:
		return above.Child(node.Key), above.Field(node.Key)
	case above.Shape == schema.List:
		return above.Elem, field
	}
	return nil, nil
}

func namespaceOf(object *rules.Object) string {
	namespace, _ := object.Root.At("metadata", "namespace").Str()
	return namespace
}

// enclosing returns the nearest mapping at or above node that has one of the keys.
func enclosing(node *syntax.Node, keys ...string) *syntax.Node {
	for ; node != nil; node = node.Parent {
		if slices.ContainsFunc(keys, func(key string) bool { return node.Entry(key) != nil }) {
			return node
		}
	}
	return nil
}

// items returns a list's items, looking through conditions.
func items(list *syntax.Node) (all []*syntax.Node) {
	for _, alternative := range syntax.Alternatives(list) {
		all = append(all, syntax.Alternatives(alternative.Elements()...)...)
	}
	return all
}
