package kustomize

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// typeFilter chooses kinds. Each part that is "" matches any.
type typeFilter struct{ group, version, kind string }

func typeFilterOf(node *syntax.Node) typeFilter {
	return typeFilter{textOf(node.Get("group")), textOf(node.Get("version")), textOf(node.Get("kind"))}
}

func (f typeFilter) matches(i id) bool {
	return (f.kind == "" || f.kind == i.kind) && (f.group == "" || f.group == i.group) && (f.version == "" || f.version == i.version)
}

// fieldSpec is a field that a transformer writes. Its path goes through every item of the lists on the way.
type fieldSpec struct {
	typeFilter
	path   []string
	create bool
}

func splitSpecPath(text string) (steps []string) {
	for step := range strings.SplitSeq(strings.ReplaceAll(text, `\/`, "\x00"), "/") {
		if step != "" {
			steps = append(steps, strings.ReplaceAll(step, "\x00", "/"))
		}
	}
	return steps
}

// specsIn reads a list of field specs.
func specsIn(list *syntax.Node) (specs []fieldSpec) {
	for _, item := range list.Elements() {
		specs = append(specs, fieldSpec{typeFilterOf(item), splitSpecPath(textOf(item.Get("path"))), item.Get("create").True()})
	}
	return specs
}

func isSpecList(list *syntax.Node) bool {
	isWrong := func(item *syntax.Node) bool {
		return item.Kind != syntax.Mapping || item.Get("create").Present() && item.Get("create").Kind != syntax.Bool
	}
	return list.Absent() || list.Kind == syntax.List && !slices.ContainsFunc(list.Items, isWrong)
}

// configured returns a transformer's own fields, with those that the configurations add under a key.
func (b *builder) configured(key string, own []fieldSpec) []fieldSpec {
	for _, configuration := range b.configurations {
		own = withSpecs(own, specsIn(configuration.Get(key)))
	}
	return own
}

// withSpecs adds those that are not covered yet, since a prefix must not be written twice.
func withSpecs(specs, more []fieldSpec) []fieldSpec {
	specs = slices.Clip(specs)
	for _, added := range more {
		covers := func(spec fieldSpec) bool {
			return slices.Equal(spec.path, added.path) && spec.matches(id{group: added.group, version: added.version, kind: added.kind})
		}
		if !slices.ContainsFunc(specs, covers) {
			specs = append(specs, added)
		}
	}
	return specs
}

// fieldWriter visits the fields that specs name.
type fieldWriter struct {
	*builder
	// cause is the text that calls for a field which is made, or nil if none is.
	cause *syntax.Node
	// kind is that of such a field, until visit fills it.
	kind  syntax.Kind
	visit func(field *syntax.Node)
}

func (w fieldWriter) write(r *resource, specs []fieldSpec) {
	for _, spec := range specs {
		if !spec.matches(r.id) || len(spec.path) == 0 {
			continue
		}
		creates := spec.create && w.cause != nil
		// Most fields are absent from most objects, which then need no copy.
		if creates || len(fieldsAt(r.root, spec.path)) > 0 {
			w.descend(r.edit(), spec.path, creates)
		}
	}
}

func (w fieldWriter) descend(node *syntax.Node, steps []string, creates bool) {
	switch {
	case len(steps) == 0:
		w.visit(node)
	case node.Kind == syntax.List:
		for _, item := range node.Items {
			w.descend(item, steps, creates)
		}
	case node.Kind == syntax.Mapping:
		key, isList := strings.CutSuffix(steps[0], "[]")
		field := node.Entry(key)
		if field.Absent() && creates && !isList {
			kind := syntax.Mapping
			if len(steps) == 1 {
				kind = w.kind
			}
			field = w.made(kind, key, "", w.cause.Heading())
			put(node, field)
		}
		if field != nil {
			w.descend(field, steps[1:], creates)
		}
	}
}

// fieldsAt returns the fields at the path of a spec.
func fieldsAt(node *syntax.Node, steps []string) (found []*syntax.Node) {
	switch {
	case node == nil:
	case len(steps) == 0:
		return []*syntax.Node{node}
	case node.Kind == syntax.List:
		for _, item := range node.Items {
			found = append(found, fieldsAt(item, steps)...)
		}
	default:
		return fieldsAt(node.Entry(strings.TrimSuffix(steps[0], "[]")), steps[1:])
	}
	return found
}
