package kustomize

import (
	"slices"
	"strconv"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/structure"
	"pulumi-k8s-lsp/internal/rules/substitution"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// readOperations claims a file that a kustomization lists as a patch, if it is a JSON patch.
func readOperations(input *rules.Input) *rules.Unit {
	u, _ := input.Use.(*use)
	if u == nil || len(u.owners) > 0 || len(u.targets) == 0 || u.targets[0] == nil {
		return nil
	}
	read := yaml.Parse(input.Source, yaml.Options{Resolve: yaml.ResolveCore})
	if len(read.Roots) == 0 || read.Roots[0].Kind != syntax.List {
		return nil
	}
	input.Source.Dialect = yaml.Dialect{JSON: read.Roots[0].Style == syntax.Flow}
	return &rules.Unit{Problems: read.Problems, Check: func(p *rules.Pass) {
		p.Count()
		checkOperations(p, read.Roots[0], u.targets[0])
	}}
}

var operations = []string{"add", "remove", "replace", "move", "copy", "test"}

// checkOperations checks a JSON patch against the schema of its target.
func checkOperations(p *rules.Pass, list, target *syntax.Node) {
	name := targetType(p, target, rules.TypeName{})
	var root *schema.Type
	if kind := p.SchemaOf(name); kind != nil {
		root = kind.Type()
	}
	before := len(p.Findings())
	for _, operation := range list.Elements() {
		if name.Kind == "Secret" {
			p.Mask(operation.Entry("value"))
		}
		if !checkOperation(p, operation) || root == nil {
			continue
		}
		checkPointer(p, operation.Get("from"), root, name.Kind)
		steps := checkPointer(p, operation.Get("path"), root, name.Kind)
		if op := operation.Get("op"); len(steps) > 0 && operation.Get("value").Present() && (op.Equals("add") || op.Equals("replace")) {
			checkValue(p, name, steps, operation.Get("value"))
		}
	}
	// A target with no group may mean a custom kind of the same name.
	if added := p.Findings()[before:]; len(added) > 0 && root != nil && target.Get("group").Empty() && hasNamesake(p, name) {
		added = slices.Clone(added)
		p.Withdraw(func(finding *rules.Finding) bool { return slices.Contains(added, finding) })
	}
}

func hasNamesake(p *rules.Pass, name rules.TypeName) bool {
	group, _ := schema.SplitAPIVersion(name.APIVersion)
	x := p.Index()
	return x != nil && slices.ContainsFunc(x.Groups(name.Kind, p.Source.Path), func(other string) bool {
		return other != group && !p.Catalog.IsBuiltInGroup(other)
	})
}

// checkOperation reports whether an operation has the right form.
func checkOperation(p *rules.Pass, operation *syntax.Node) bool {
	op, pointer := operation.Get("op"), operation.Get("path")
	switch {
	case operation.Present() && operation.Kind != syntax.Mapping:
		p.Report(invalidPatch, operation, `an operation must be a mapping with "op" and "path"`)
	case op.Absent() && operation.Present():
		p.ReportKey(invalidPatch, operation, `this operation needs "op"`)
	case !op.Scalar() || strings.Contains(op.Text, "$"):
	case !slices.Contains(operations, op.Text):
		p.NotOneOf(op, operations)
	case pointer.Absent():
		p.ReportKey(invalidPatch, operation, `this operation needs "path"`)
	case pointer.Filled() && pointer.Scalar() && !strings.Contains(pointer.Text, "/"):
		p.Report(invalidPatch, pointer, `a path is written with slashes, as in "/spec/replicas"`).
			Suggest("Write it with slashes", pointer.Set("/"+strings.ReplaceAll(pointer.Text, ".", "/")))
	case (op.Text == "move" || op.Text == "copy") && operation.Get("from").Absent():
		p.ReportKey(invalidPatch, operation, `%s needs "from"`, op.Show())
	case (op.Text == "add" || op.Text == "replace") && operation.Get("value") == nil:
		p.ReportKey(invalidPatch, operation, `%s needs "value"`, op.Show())
	default:
		return true
	}
	return false
}

// step is one part of a path.
type step struct {
	key string
	at  syntax.Span
	// inList is set once a schema has shown that the key is a position.
	inList bool
}

// stepsOf splits a JSON pointer. Like kustomize, it ignores what precedes the first slash.
func stepsOf(pointer *syntax.Node) (steps []step) {
	text, _ := pointer.Str()
	if text == "" {
		return nil
	}
	unescape := strings.NewReplacer("~1", "/", "~0", "~")
	offset := strings.Index(pointer.Span.Text(), text)
	start := pointer.Span.Start + offset
	for i, key := range strings.Split(text, "/") {
		at := pointer.Span.FirstLine()
		if offset >= 0 && key != "" {
			at = at.Source.Span(start, start+len(key))
		}
		if start += len(key) + 1; i > 0 {
			steps = append(steps, step{key: unescape.Replace(key), at: at})
		}
	}
	return steps
}

// checkPointer returns the steps of a path if the schema has a type at its end.
func checkPointer(p *rules.Pass, pointer *syntax.Node, t *schema.Type, holder string) []step {
	steps := stepsOf(pointer)
	// above has the type that each earlier step was taken from.
	var above []*schema.Type
	for i, s := range steps {
		above = append(above, t)
		if t == nil || t.Shape == schema.Any || s.key == "" || strings.ContainsAny(s.key, "${") {
			return nil
		}
		var finding *rules.Finding
		switch _, err := strconv.Atoi(s.key); {
		case t.Shape == schema.List && (err == nil || s.key == "-"):
			steps[i].inList, t, holder = true, t.Elem, "an item of "+holder
		case t.Shape == schema.List:
			finding = p.ReportSpan(invalidPatch, pointer, s.at, `%s is a list, so the path needs a position or "-" here`, holder)
		case t.Shape != schema.Object && t.Shape != schema.Map:
			finding = p.ReportSpan(invalidPatch, pointer, s.at, `%s holds a single value, so the path cannot go on; write a "/" within a key as "~1"`, holder)
		case t.Field(s.key) != nil:
			t, holder = t.Field(s.key).Type, s.key
		case t.Shape == schema.Map || t.Open || t.Elem != nil:
			t, holder = t.Elem, syntax.Quote(s.key)
		default:
			finding = reportUnknownStep(p, pointer, steps[:i+1], above, holder)
		}
		if finding != nil {
			// Removing what the schema lacks may be the very repair that a base needs.
			if pointer.Key == "from" || pointer.Parent.Get("op").Equals("remove") {
				finding.As(rules.Warning)
			}
			return nil
		}
	}
	return steps
}

func reportUnknownStep(p *rules.Pass, pointer *syntax.Node, steps []step, above []*schema.Type, holder string) *rules.Finding {
	s, t := steps[len(steps)-1], above[len(steps)-1]
	if !strings.HasPrefix(pointer.Text, "/") {
		return p.Report(invalidPatch, pointer, `a path starts with "/"; kustomize ignores what stands before the first one`).
			Suggest("Add the slash", pointer.Set("/"+pointer.Text))
	}
	for i := len(steps) - 2; i >= 0; i-- {
		if above[i].Field(s.key) != nil {
			owner := strings.Join(strings.Split(pointer.Text, "/")[:i+1], "/")
			return p.ReportSpan(invalidPatch, pointer, s.at, "%s has no field %s; did you mean %s?", holder, syntax.Quote(s.key), syntax.Quote(owner+"/"+s.key))
		}
	}
	names := make([]string, len(t.Fields))
	for i, field := range t.Fields {
		names[i] = field.Name
	}
	nearest := rules.Nearest(s.key, names)
	if nearest == "" || s.at.Text() != s.key {
		return p.ReportSpan(invalidPatch, pointer, s.at, "%s has no field %s", holder, syntax.Quote(s.key))
	}
	return p.ReportSpan(invalidPatch, pointer, s.at, "%s has no field %s; did you mean %q?", holder, syntax.Quote(s.key), nearest).
		Suggest("Change to "+nearest, []syntax.Edit{s.at.Replace(nearest)})
}

// checkValue checks an operation's value as a patch that holds nothing else.
func checkValue(p *rules.Pass, name rules.TypeName, steps []step, value *syntax.Node) {
	node := value.Clone()
	substitution.ForgetStandIns(node)
	for _, s := range slices.Backward(steps) {
		holder := &syntax.Node{Kind: syntax.List, Span: s.at}
		if node.Key, node.KeySpan = "", (syntax.Span{}); !s.inList {
			holder.Kind, node.Key, node.KeySpan = syntax.Mapping, s.key, s.at
		}
		holder.Add(node)
		node = holder
	}
	object := &rules.Object{Root: node, APIVersion: name.APIVersion, Kind: name.Kind, Context: inline{}}
	asPatch(p, object, nil)
	before, own := len(p.Findings()), value.Span.Location()
	p.Check(object)
	// The mappings above the value are not written anywhere, so no fix may touch them.
	for _, finding := range p.Findings()[before:] {
		finding.Fixes = slices.DeleteFunc(finding.Fixes, func(fix rules.Fix) bool {
			return slices.ContainsFunc(fix.Edits, func(edit syntax.Edit) bool { return edit.Start < own.Start || edit.End > own.End })
		})
	}
	// A deprecated version is reported on the object itself.
	if at := node.Heading().Location(); len(p.Findings()) > before {
		p.Withdraw(func(finding *rules.Finding) bool {
			return finding.Rule == structure.DeprecatedAPI && finding.Location == at
		})
	}
}
