package kustomize

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// declareVariables ties each of a kustomization's vars to its object, which may yet be renamed.
func (b *builder) declareVariables() {
	for _, variable := range b.items("vars") {
		object := variable.Get("objref")
		filter, name, namespace := typeFilterOf(object), textOf(object.Get("name")), textOf(object.Get("namespace"))
		if apiVersion := textOf(object.Get("apiVersion")); apiVersion != "" {
			filter.group, filter.version = schema.SplitAPIVersion(apiVersion)
		}
		found := slices.IndexFunc(b.resources, func(r *resource) bool {
			return r.hadID(func(i id) bool {
				return i.name == name && filter.matches(i) && (namespace == "" || i.isClusterScoped() || namespace == i.effective().namespace)
			})
		})
		if found >= 0 {
			b.resources[found].variables = append(slices.Clip(b.resources[found].variables), variable)
			continue
		}
		b.unresolved = append(b.unresolved, textOf(variable.Get("name")))
		if !b.open {
			b.fail(buildFailure, cmp.Or(object.Entry("name"), variable).Mention(), "there is no %s %s for this var, so kustomize stops", filter.kind, syntax.Quote(name)).
				suggest(object.Entry("name"), b.namesOf(filter.matches))
		}
	}
}

var (
	variableUse = regexp.MustCompile(`\$\$|\$\([^)]*\)`)
	listIndex   = regexp.MustCompile(`\[(\d+)\]`)
)

// resolveVariables puts the value of each var in the place of $(NAME), in the fields where kustomize looks for that.
func (b *builder) resolveVariables() {
	// A nil value is unknown.
	values := map[string]*syntax.Node{}
	for _, name := range b.unresolved {
		values[name] = nil
	}
	for _, r := range b.resources {
		for _, variable := range r.variables {
			values[textOf(variable.Get("name"))] = b.valueOf(variable, r)
		}
	}
	if len(values) == 0 {
		return
	}
	b.nextLayer()
	writer := fieldWriter{builder: b, visit: func(field *syntax.Node) {
		for _, n := range append([]*syntax.Node{field}, field.Items...) {
			if n.Kind == syntax.String && strings.Contains(n.Text, "$") {
				b.expand(n, values)
			}
		}
	}}
	specs := b.configured("varReference", builtin().variables)
	for _, r := range b.resources {
		writer.write(r, specs)
		if b.incomplete {
			// A configuration that could not be read may name any field.
			forgetVariables(r.edit())
		}
		readAnnotationsAsText(r.root)
		b.changed(r)
	}
}

func (b *builder) valueOf(variable *syntax.Node, r *resource) *syntax.Node {
	written := rules.EntryInAnyCase(variable.Get("fieldref"), "fieldPath")
	fieldPath := cmp.Or(textOf(written), defaultFieldPath)
	walk := pathWalk{builder: b}
	found := walk.find(r.root, splitFieldPath(listIndex.ReplaceAllString(fieldPath, ".$1")))
	if len(found) > 0 && found[0].Scalar() {
		return found[0].Clone()
	}
	if len(found) == 0 && !walk.lost && !b.incomplete && !strings.Contains(fieldPath, "[") {
		b.fail(buildFailure, cmp.Or(written, variable).Mention(), "%s has nothing at %s, so kustomize stops", r.id, fieldPath)
	}
	return nil
}

func (b *builder) expand(node *syntax.Node, values map[string]*syntax.Node) {
	known, whole := true, (*syntax.Node)(nil)
	text := variableUse.ReplaceAllStringFunc(node.Text, func(use string) string {
		if use == "$$" {
			return "$"
		}
		value, declared := values[use[2:len(use)-1]]
		if value == nil || !b.mayCopy(value, node) {
			known = known && !declared
			return use
		}
		if use == node.Text {
			whole = value
		}
		return value.Text
	})
	b.rewrite(node, text, nil)
	if !known {
		node.Forget()
	} else if whole != nil {
		node.Kind = whole.Kind
	}
}
