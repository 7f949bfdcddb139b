package pulumi

import (
	"slices"
	"strconv"
	"strings"

	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/interpolation"
)

// reference returns what a path reads, in the place of written.
func (r *yamlReader) reference(written *syntax.Node, path interpolation.Path, at syntax.Span) *syntax.Node {
	name := path[0].Key
	definition := r.scope.Names[name]
	if bare := strings.TrimPrefix(name, r.projectName+":"); definition == nil {
		name, definition = bare, r.scope.Names[bare]
	}
	keys := make([]string, len(path))
	for i, step := range path {
		if keys[i] = step.Key; step.Kind == interpolation.Index {
			keys[i] = strconv.Itoa(step.Index)
		}
	}
	var n *syntax.Node
	switch {
	case definition == nil:
		n = r.undeclared(written, name, keys[1:], at)
	case definition.Resource != nil:
		from, kind := &flow{reads: []output{{resource: definition.Resource}}, exact: true}, r.outputKind(definition.Resource, path[1:])
		for _, key := range keys[1:] {
			from = from.member(key)
		}
		if rest := strings.Join(keys[1:], "."); rest == "id" || rest == "urn" || rest == "metadata.name" && isKubernetes(definition.Resource.Token) {
			kind = syntax.String
		}
		n = r.unknown(written, kind, from)
	default:
		if definition.uses++; definition.uses == 1 {
			definition.key = written.Name()
		}
		definition.mixed = definition.mixed || definition.key != written.Name() || len(written.Text) > at.End-at.Start
		value, from := r.valueOf(definition), (*flow)(nil)
		for _, key := range keys[1:] {
			value, from = r.step(value, key, from)
		}
		n = r.place(value, written, from)
		expansionOf(n).variable = definition
	}
	if n.Kind == syntax.Unknown && n.Extra.RefersTo == nil {
		n.Extra.RefersTo = keys
	}
	return n
}

// step reads one key or index of a value. Above is the flow of all that holds it.
func (r *yamlReader) step(value *syntax.Node, key string, above *flow) (*syntax.Node, *flow) {
	next := r.table(value)[key]
	if index, err := strconv.Atoi(key); err == nil && index >= 0 && index < len(value.Elements()) {
		next = value.Items[index]
	}
	if next == nil {
		return r.unknown(value, syntax.Unknown, r.flowOf(value).member(key)), above
	}
	r.named[expansionOf(next).entry] = true
	return next, above.join(r.flowOf(value))
}

// table returns a mapping's entries by key, so that many references to a large one stay linear.
func (r *yamlReader) table(mapping *syntax.Node) map[string]*syntax.Node {
	entries := mapping.Entries()
	if r.tables[mapping] == nil && len(entries) > 0 {
		r.tables[mapping] = make(map[string]*syntax.Node, len(entries))
		for _, entry := range slices.Backward(entries) {
			r.tables[mapping][entry.Key] = entry
		}
	}
	return r.tables[mapping]
}

// valueOf returns the value of a variable or setting.
func (r *yamlReader) valueOf(definition *Definition) *syntax.Node {
	switch {
	case definition.value != nil:
	case definition.Section == "config":
		definition.value = r.setting(definition.Node)
	case definition.expanding || definition.Resource != nil:
		return r.unknown(definition.Node, syntax.Unknown, nil)
	default:
		definition.expanding = true
		definition.value = r.expand(definition.Node)
	}
	return definition.value
}

// setting returns the value of a config entry. A stack may override it, so only its type is known.
func (r *yamlReader) setting(entry *syntax.Node) *syntax.Node {
	kind, example := syntax.Unknown, entry
	if entry.Kind == syntax.Mapping {
		if example = field(entry, "default"); example == nil {
			example = field(entry, "value")
		}
	}
	switch name, _ := field(entry, "type").Str(); strings.ToLower(name) {
	case "string":
		kind = syntax.String
	case "integer", "int", "number":
		kind = syntax.Int
	case "boolean", "bool":
		kind = syntax.Bool
	case "object":
		kind = syntax.Mapping
	case "":
		if example.Present() && !strings.Contains(example.Text, "${") && example.Kind != syntax.Mapping {
			kind = example.Kind
		}
	default:
		if strings.EqualFold(name, "array") || strings.HasPrefix(strings.ToLower(name), "list<") {
			kind = syntax.List
		}
	}
	var from *flow
	if field(entry, "secret").True() || r.standalone && r.scope == r.Scopes[0] && r.project.settings().secure[strings.TrimPrefix(entry.Key, r.projectName+":")] {
		from = &flow{secret: true}
	}
	return r.unknown(entry, kind, from)
}

// outputKind returns the kind of scalar that the schema gives to an output of a resource, if any.
func (p *Program) outputKind(r *Resource, path interpolation.Path) syntax.Kind {
	apiVersion, name, _ := splitToken(r.Token)
	kind := p.builtInKind(apiVersion, name)
	if !isKubernetes(r.Token) || kind == nil {
		return syntax.Unknown
	}
	t := kind.Type()
	for _, step := range path {
		if field := t.Field(step.Key); field != nil {
			t = field.Type
		} else {
			t = t.Elem
		}
		if t == nil {
			return syntax.Unknown
		}
	}
	switch t.Shape {
	case schema.String:
		return syntax.String
	case schema.Integer:
		return syntax.Int
	case schema.Boolean:
		return syntax.Bool
	}
	return syntax.Unknown
}
