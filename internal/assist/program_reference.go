package assist

import (
	"maps"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/load/pulumi"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/interpolation"
)

// scopeAt returns the component around offset, or else the program itself.
func (p *parsed) scopeAt(offset int) *pulumi.Scope {
	for _, scope := range slices.Backward(p.program.Scopes[1:]) {
		if p.covers(extent(scope.Node), offset) {
			return scope
		}
	}
	return p.program.Scopes[0]
}

// completeReference completes inside a YAML program's "${", and reports whether the cursor is there.
func (d Document) completeReference(offset int) (found []Completion, inside bool) {
	before := d.Text[strings.LastIndexByte(d.Text[:offset], '\n')+1 : offset]
	opening := strings.LastIndex(before, "${")
	if opening < 0 || strings.ContainsAny(before[opening:], "} \t") || strings.HasSuffix(before[:opening], "$") {
		return nil, false
	}
	p := d.parse(offset)
	if p.program == nil {
		return nil, false
	}
	typed := before[opening+len("${"):]
	dot := strings.LastIndexByte(typed, '.')
	word := syntax.Location{Path: d.Path, Start: offset - len(typed) + dot + 1, End: len(d.Text)}
	if length := strings.IndexAny(d.Text[offset:], ".[}\"' \t\r\n"); length >= 0 {
		word.End = offset + length
	}
	add := func(name, detail string) {
		found = append(found, Completion{
			Label: name, Detail: detail, Kind: NameCompletion, Replace: word, Snippet: escapeSnippet(name), Plain: name,
		})
	}
	scope := p.scopeAt(offset)
	if dot < 0 {
		for _, name := range slices.Sorted(maps.Keys(scope.Names)) {
			add(name, describeDefinition(scope.Names[name]))
		}
		add("pulumi", "built in")
	} else if path, err := interpolation.ParsePath(typed[:dot]); err == nil && len(path) > 0 {
		p.membersOf(scope, path, add)
	}
	return found, true
}

func describeDefinition(definition *pulumi.Definition) string {
	if definition.Resource != nil {
		return definition.Resource.Token
	}
	return strings.TrimSuffix(definition.Section, "s")
}

// membersOf offers what may follow a path and a dot.
func (p *parsed) membersOf(scope *pulumi.Scope, path interpolation.Path, add func(name, detail string)) {
	definition := scope.Names[path[0].Key]
	var value *syntax.Node
	var t *schema.Type
	switch {
	case path[0].Key == "pulumi" && len(path) == 1:
		for _, name := range []string{"stack", "project", "organization", "cwd", "rootDirectory"} {
			add(name, "string")
		}
	case definition == nil:
	case definition.Section == "variables":
		value = definition.Node
	case definition.Resource != nil:
		value = definition.Node.Entry("properties")
		if kind := p.kindOf(propertiesOf(definition.Resource, value)); kind != nil {
			t = kind.Type()
		}
		if len(path) == 1 {
			defer add("urn", "string")
			defer add("id", "string")
		}
	}
	for _, step := range path[1:] {
		if step.Kind == interpolation.Key {
			value, t = value.Entry(step.Key), t.Child(step.Key)
			continue
		}
		if items := value.Elements(); step.Index >= 0 && step.Index < len(items) {
			value = items[step.Index]
		}
		if t != nil {
			t = t.Elem
		}
	}
	if t != nil && t.Shape == schema.Object {
		for _, field := range t.Fields {
			add(field.Name, typeName(field.Type))
		}
		return
	}
	for _, entry := range value.Entries() {
		if !strings.ContainsAny(entry.Key, ".[}:") {
			add(entry.Key, "")
		}
	}
}

// programNameAt finds the setting, variable or resource of a YAML program under the cursor.
func (p *parsed) programNameAt(offset int) *symbol {
	if p.program == nil {
		return nil
	}
	scope := p.scopeAt(offset)
	uses := p.referencesIn(scope)
	for name, definition := range scope.Names {
		declared := bareName(definition.Node.KeySpan)
		isHere := func(at occurrence) bool { return p.covers(at.Location, offset) }
		if !isHere(declared) && !slices.ContainsFunc(uses[name], isHere) {
			continue
		}
		found := &symbol{name: name, definitions: []occurrence{declared}, uses: uses[name]}
		found.problem = func(next string) string {
			if next != name && (scope.Names[next] != nil || next == "pulumi") {
				return "that name is taken"
			}
			return plainNameProblem(next)
		}
		if definition.Section != "variables" {
			found.fixed = "only a variable can be renamed: a stack knows its resources and settings by their names"
		}
		return found
	}
	return nil
}

// referencesIn returns where the expressions of a scope name something, by name.
func (p *parsed) referencesIn(scope *pulumi.Scope) map[string][]occurrence {
	uses := map[string][]occurrence{}
	collect := func(text *syntax.Node) {
		if text.Kind != syntax.String || !strings.Contains(text.Text, "${") {
			return
		}
		parts, _ := interpolation.Parse(text.Text)
		locator := interpolation.NewLocator(text)
		for _, part := range parts {
			if part.Path == nil {
				continue
			}
			name, whole := part.Path[0].Key, locator.Span(part.Start, part.End)
			use := occurrence{Location: whole.Location()}
			if strings.HasPrefix(whole.Text(), "${"+name) {
				use = bareName(whole.Source.Span(whole.Start+len("${"), whole.Start+len("${")+len(name)))
			}
			uses[name] = append(uses[name], use)
		}
	}
	for _, section := range scope.Node.Entries() {
		if section.Key != "components" {
			section.Visit(func(node *syntax.Node) {
				collect(node)
				collect(&syntax.Node{Kind: syntax.String, Text: node.Key, Span: node.KeySpan})
			})
		}
	}
	return uses
}
