package kustomize

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/structure"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/placeholder"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// readOperations handles a file that a kustomization lists as a patch, if it is a JSON patch.
func readOperations(input *load.Input) *rules.Unit {
	selector := input.Inclusion.Selector
	if input.Inclusion.Role != rules.PatchFile || !selector.Given {
		return nil
	}
	// A JSON patch is read as kubectl reads YAML, unlike all else that kustomize reads.
	read := yaml.Parse(input.Source, yaml.Options{})
	if len(read.Roots) == 0 || read.Roots[0].Kind != syntax.List {
		return nil
	}
	input.Source.Dialect = yaml.Dialect{JSON: read.Roots[0].Style == syntax.Flow}
	return &rules.Unit{Problems: read.Problems, Check: func(p *rules.Pass) {
		p.Count()
		checkOperations(p, read.Roots[0], selector)
	}}
}

var operations = []string{"add", "remove", "replace", "move", "copy", "test"}

// checkOperations checks a JSON patch against the schema of its target.
func checkOperations(p *rules.Pass, list *syntax.Node, target rules.Selector) {
	name := targetType(p, target, rules.TypeName{})
	kind := p.SchemaOf(name)
	changesType := func(operation *syntax.Node) bool {
		return operation.Get("path").Equals("/kind") || operation.Get("path").Equals("/apiVersion")
	}
	if slices.ContainsFunc(list.Elements(), changesType) {
		// The build checks what comes of it.
		kind = nil
	}
	before := len(p.Findings())
	for _, operation := range list.Elements() {
		if name.Kind == "Secret" {
			p.Mask(operation.Entry("value"))
		}
		placeholder.Forget(operation)
		if !checkOperation(p, operation) || kind == nil {
			continue
		}
		checkPointer(p, operation.Get("from"), kind)
		steps := checkPointer(p, operation.Get("path"), kind)
		if op := operation.Get("op"); len(steps) > 0 && operation.Get("value").Present() && (op.Equals("add") || op.Equals("replace")) {
			checkValue(p, name, steps, operation.Get("value"))
		}
	}
	added := p.Findings()[before:]
	// A target with no group may mean a custom kind of the same name.
	mayBeOtherKind := len(added) > 0 && kind != nil && target.Group == "" && hasNamesake(p, name)
	void := map[*rules.Finding]bool{}
	for _, finding := range added {
		// A deprecated version is reported on the object itself.
		if mayBeOtherKind || finding.Rule == structure.DeprecatedAPI {
			void[finding] = true
		}
	}
	if len(void) > 0 {
		p.Withdraw(func(finding *rules.Finding) bool { return void[finding] })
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
		p.ReportKey(invalidPatch, operation, `%s has no "value", so it writes null`, op.Show()).As(rules.Warning)
	default:
		return true
	}
	return false
}

// checkValue checks an operation's value as a patch that holds nothing else.
func checkValue(p *rules.Pass, name rules.TypeName, steps []step, value *syntax.Node) {
	node := value.Clone()
	for _, s := range slices.Backward(steps) {
		holder := &syntax.Node{Kind: syntax.List, Span: s.at}
		if node.Key, node.KeySpan = "", (syntax.Span{}); !s.inList {
			holder.Kind, node.Key, node.KeySpan = syntax.Mapping, s.key, s.at
		}
		holder.Add(node)
		node = holder
	}
	object := &rules.Object{Root: node, APIVersion: name.APIVersion, Kind: name.Kind, Inline: true}
	asPatch(p, object, rules.Selector{})
	before, own := len(p.Findings()), value.Span.Location()
	p.Check(object)
	// The mappings above the value are not written anywhere, so no fix may touch them.
	for _, finding := range p.Findings()[before:] {
		finding.Fixes = slices.DeleteFunc(finding.Fixes, func(fix rules.Fix) bool {
			return slices.ContainsFunc(fix.Edits, func(edit syntax.Edit) bool { return edit.Start < own.Start || edit.End > own.End })
		})
	}
}
