package program

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/interpolation"
	"pulumi-k8s-lsp/internal/syntax/script"
)

// expansion is what a node of an expanded YAML tree was made from. It is the node's Extra.Origin.
type expansion struct {
	// entry stands in the node's place in the document, and literal is where its value is spelt out, if anywhere.
	entry, literal *syntax.Node
	// variable is the one whose value the node is.
	variable *Definition
	flow     *flow
}

func expansionOf(n *syntax.Node) *expansion {
	if n == nil || n.Extra == nil {
		return nil
	}
	origin, _ := n.Extra.Origin.(*expansion)
	return origin
}

// Written returns the node of a YAML program's Document that stands in the place of one of a resource's, or nil.
func Written(n *syntax.Node) *syntax.Node {
	if origin := expansionOf(n); origin != nil {
		return origin.entry
	}
	return nil
}

// unknown returns a value that stands in entry's place.
func (r *yamlReader) unknown(entry *syntax.Node, kind syntax.Kind, from *flow) *syntax.Node {
	n := &syntax.Node{
		Span: entry.Span, Key: entry.Key, KeySpan: entry.KeySpan, Flags: entry.Flags & syntax.Sensitive,
		Extra: &syntax.Extra{Type: kind, Dialect: yamlDialect{r}, Origin: &expansion{entry: entry, flow: from}},
	}
	if from != nil && from.secret {
		n.Flags |= syntax.Secret
	}
	return n
}

// grow counts a node against the limits, and reports whether it is within them.
func (r *yamlReader) grow(at *syntax.Node, depth int) bool {
	if r.nodes++; r.nodes <= syntax.MaxNodes && depth <= syntax.MaxDepth {
		return true
	}
	if len(r.problems) == 0 {
		problem := script.TooDeep(at.Heading())
		if depth <= syntax.MaxDepth {
			problem.Message = fmt.Sprintf("variables expand this program beyond the limit of %d nodes", syntax.MaxNodes)
		}
		r.problems = append(r.problems, *problem)
	}
	return false
}

// expand returns the value of an expression: a copy in which references and builtins are worked out.
func (r *yamlReader) expand(written *syntax.Node) *syntax.Node {
	if written == nil {
		return nil
	}
	n := r.unknown(written, syntax.Unknown, nil)
	// What is written in the document is within the reader's own limit, but a chain of variables is not.
	if r.depth > 4*syntax.MaxDepth || !written.Known() || r.standalone && written.IsAlias() {
		return n
	}
	r.depth++
	defer func() { r.depth-- }()
	switch {
	case written.Kind == syntax.String && strings.Contains(written.Text, "$"):
		return r.interpolate(written)
	case written.Kind == syntax.Mapping && len(written.Items) == 1 && strings.HasPrefix(strings.ToLower(written.Items[0].Key), "fn::"):
		return r.builtin(written, written.Items[0])
	}
	n.Kind, n.Style, n.Text = written.Kind, written.Style, written.Text
	n.Flags |= written.Flags & syntax.Open
	expansionOf(n).literal = written
	for _, item := range written.Items {
		value := r.expand(item)
		if strings.Contains(item.Key, "$") {
			key := r.interpolate(&syntax.Node{Kind: syntax.String, Text: item.Key, Span: item.KeySpan})
			if value.Key = key.Text; key.Kind != syntax.String {
				n.Flags |= syntax.Open
				continue
			}
		}
		if r.standalone && item.Is(syntax.Merged) {
			n.Flags |= syntax.Open
			continue
		}
		n.Add(value)
	}
	return n
}

func (r *yamlReader) interpolate(written *syntax.Node) *syntax.Node {
	parts, err := interpolation.Parse(written.Text)
	locator := interpolation.NewLocator(written)
	if err == nil && len(parts) == 1 && parts[0].Path != nil {
		return r.reference(written, parts[0].Path, locator.Span(parts[0].Start, parts[0].End))
	}
	var text strings.Builder
	var from *flow
	known := err == nil
	for _, part := range parts {
		if text.WriteString(part.Text); part.Path == nil {
			continue
		}
		at := locator.Span(part.Start, part.End)
		value := r.reference(written, part.Path, at)
		if inner := r.deepFlowOf(value); inner != nil {
			inner.carrier = at
			from = from.join(inner)
		}
		// Large numbers print with an exponent.
		number, whole := value.Int()
		if piece := value.Text; (value.Kind == syntax.String || whole && number >= 0 && number < 100_000) && text.Len()+len(piece) < maxInterpolated {
			text.WriteString(piece)
		} else {
			known = false
		}
	}
	if err != nil && r.standalone {
		at := locator.Span(err.Start, err.End).FirstLine()
		r.note(nil, func(pass *rules.Pass) {
			pass.ReportAt(unknownReference, at.Location(), `Pulumi reads "${" as the start of a reference, and %s; write "$${" to keep it as text`, err.Message).
				Suggest("Escape it", escape(at))
		})
	}
	n := r.unknown(written, syntax.String, from)
	if expansionOf(n).literal = written; known {
		n.Kind, n.Style, n.Text = syntax.String, written.Style, text.String()
	}
	return n
}

// maxInterpolated bounds a string that variables may double again and again.
const maxInterpolated = 1 << 12

func escape(reference syntax.Span) []syntax.Edit {
	if !strings.HasPrefix(reference.Text(), "${") {
		return nil
	}
	return []syntax.Edit{reference.Source.Span(reference.Start, reference.Start).Replace("$")}
}

// deepFlowOf returns the flow of a value that is built from all of n, or nil.
func (r *yamlReader) deepFlowOf(n *syntax.Node) (all *flow) {
	n.Visit(func(part *syntax.Node) { all = all.join(r.flowOf(part)) })
	return all
}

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

// place returns a copy of a value that stands where written does, with a further flow if any.
func (r *yamlReader) place(value, written *syntax.Node, more *flow) *syntax.Node {
	own := r.flowOf(value)
	if more != nil {
		own = own.join(more)
	}
	n := r.unknown(written, value.Extra.Type, own)
	expansionOf(n).literal, n.Extra.RefersTo = expansionOf(value).literal, value.Extra.RefersTo
	if !value.Known() {
		return n
	}
	n.Kind, n.Style, n.Text, n.Span, n.Extra.Written = value.Kind, value.Style, value.Text, value.Span, written.Span
	n.Flags |= value.Flags
	r.copyItems(n, value, written, r.depth)
	return n
}

func (r *yamlReader) copyItems(into, from, written *syntax.Node, depth int) {
	for _, item := range from.Items {
		if !r.grow(written, depth) {
			into.Flags |= syntax.Open
			return
		}
		copied, extra := *item, *item.Extra
		copied.Items, copied.Extra = nil, &extra
		into.Add(&copied)
		r.copyItems(&copied, item, written, depth+1)
	}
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

var builtInVariables = []string{"cwd", "organization", "project", "rootDirectory", "stack"}

// undeclared returns the value of a name that the program does not define.
func (r *yamlReader) undeclared(written *syntax.Node, name string, steps []string, at syntax.Span) *syntax.Node {
	if name == "pulumi" && len(steps) == 1 {
		// A newer Pulumi may have more, so only a near miss is reported.
		if meant := rules.Nearest(steps[0], builtInVariables); meant != "" && !slices.Contains(builtInVariables, steps[0]) {
			r.note(nil, func(pass *rules.Pass) {
				pass.ReportAt(unknownReference, at.Location(), "pulumi has no %s; did you mean %q?", syntax.Quote(steps[0]), meant).
					Suggest("Change to "+meant, []syntax.Edit{at.Replace("${pulumi." + meant + "}")})
			})
		}
		return r.unknown(written, syntax.String, nil)
	}
	n := r.unknown(written, syntax.Unknown, nil)
	if !r.standalone || name == "pulumi" {
		return n
	}
	stacks, scope := r.project.settings(), r.scope
	secure, set := stacks.secure[name]
	if secure {
		return r.unknown(written, syntax.Unknown, &flow{secret: true})
	}
	// Broken text may have lost the definition.
	if set || stacks.environment || scope.Node.Is(syntax.Open) || len(stacks.stacks) == 0 && r.expectedOfStack(name) {
		return n
	}
	r.note(nil, func(pass *rules.Pass) {
		meant := ""
		if r.suggestions++; r.suggestions <= maxSuggestions {
			meant = rules.Nearest(name, slices.Sorted(maps.Keys(scope.Names)))
		}
		finding := pass.ReportAt(unknownReference, at.Location(), "no config, variable or resource is named %s", syntax.Quote(name))
		if len(stacks.stacks) == 0 {
			finding.As(rules.Warning).Message += ", unless a stack file that is not here sets it"
		}
		if meant != "" && strings.HasPrefix(at.Text(), "${"+name) {
			finding.Message += fmt.Sprintf("; did you mean %s?", syntax.Quote(meant))
			finding.Suggest("Change to "+meant, []syntax.Edit{at.Source.Span(at.Start+len("${"), at.Start+len("${"+name)).Replace(meant)})
		} else if len(steps) > 0 {
			finding.Message += "; declare it, or correct the name"
		} else {
			finding.Message += `; declare it, or write "$${" to keep it as text`
		}
		// A path, or a whole value, is meant as a reference more likely than as a shell's variable.
		if len(steps) == 0 && (at.Text() != written.Text || name == strings.ToUpper(name)) {
			finding.Suggest("Escape it", escape(at))
		}
	})
	return n
}

// expectedOfStack reports whether a name is plainly left to a stack: another package's setting, or one that a template asks for.
func (r *yamlReader) expectedOfStack(name string) bool {
	pkg, key, qualified := strings.Cut(name, ":")
	if qualified && pkg == strings.ToLower(pkg) && key != "" && unicode.IsLetter(rune(key[0])) {
		return true
	}
	template := field(r.projectFile, "template")
	return template.Get("config").Entry(name) != nil || template != nil && (name == "PROJECT" || name == "DESCRIPTION")
}

// maxSuggestions bounds the searches for a name that was meant.
const maxSuggestions = 100

// builtin returns the result of the function that is the one entry of written.
func (r *yamlReader) builtin(written, call *syntax.Node) *syntax.Node {
	argument := r.expand(call)
	kind := syntax.Unknown
	switch name := strings.ToLower(call.Key)[len("fn::"):]; name {
	case "secret":
		return r.place(argument, written, &flow{secret: true})
	case "unsecret":
		n := r.place(argument, written, nil)
		n.Visit(func(part *syntax.Node) {
			revealed := *expansionOf(part)
			revealed.flow = revealed.flow.reveal()
			part.Extra.Origin, part.Flags = &revealed, part.Flags&^syntax.Secret
		})
		return n
	case "select":
		if pair := argument.Elements(); len(pair) == 2 {
			if index, known := pair[0].Int(); known {
				item, above := r.step(pair[1], strconv.FormatInt(index, 10), nil)
				return r.place(item, written, above)
			}
		}
	case "join", "tojson", "tobase64", "frombase64", "sha1", "readfile", "filebase64", "filebase64sha256":
		kind = syntax.String
	case "pulumiresourcename", "pulumiresourcetype":
		return r.unknown(written, syntax.String, nil)
	case "split":
		kind = syntax.List
	case "length":
		kind = syntax.Int
	case "singleornone":
	default:
		// What a provider's function returns is not known, nor whether it is secret.
		return r.unknown(written, kind, r.deepFlowOf(argument).reveal())
	}
	return r.unknown(written, kind, r.deepFlowOf(argument))
}
