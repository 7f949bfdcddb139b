package terraform

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/syntax"
)

// The limits of one file's evaluation. Locals may double at each level, or lead back to themselves.
const (
	maxSteps = 1_000_000
	maxText  = 1 << 16
)

// module evaluates expressions in the light of a folder's files.
type module struct {
	workspace files.Reader
	folder    string
	// own is the file that is being read, whose text may be newer than the workspace's.
	own *file
	// locals is nil until one is needed. A name is left out while its value is being worked out.
	locals           map[string]expression
	stepsLeft, depth int
	// arguments are those of the template that is being read, or nil.
	arguments *syntax.Node
}

// expression is one with the file that it is written in.
type expression struct {
	in *file
	hclsyntax.Expression
}

func (e expression) part(inner hclsyntax.Expression) expression { return expression{e.in, inner} }

func (e expression) span() syntax.Span { return e.in.span(e.Range()) }

func (m *module) findLocals() {
	m.locals = map[string]expression{}
	all := []*file{m.own}
	entries, _ := m.workspace.List(m.folder)
	for _, entry := range entries {
		if name := path.Join(m.folder, entry.Name); path.Ext(name) == ".tf" && name != m.own.source.Path {
			all = append(all, filesWithLocals.Get(m.workspace, name, readLocals))
		}
	}
	for _, f := range slices.DeleteFunc(all, func(f *file) bool { return f.body == nil }) {
		for _, block := range f.body.Blocks {
			for name, attribute := range block.Body.Attributes {
				if block.Type == "locals" {
					m.locals[name] = expression{f, attribute.Expr}
				}
			}
		}
	}
}

// withLocal calls use with the expression of the local that a reference starts with, if that is in sight.
func (m *module) withLocal(reference hcl.Traversal, use func(expression)) {
	if len(reference) < 2 || reference.RootName() != "local" || m.arguments != nil {
		return
	}
	if m.locals == nil {
		m.findLocals()
	}
	name := keyOf(reference[1])
	if local, found := m.locals[name]; found && m.stepsLeft > 0 && m.depth < syntax.MaxDepth {
		delete(m.locals, name)
		m.stepsLeft, m.depth = m.stepsLeft-1, m.depth+1
		use(local)
		m.locals[name], m.depth = local, m.depth-1
	}
}

func keyOf(step hcl.Traverser) string {
	switch step := step.(type) {
	case hcl.TraverseRoot:
		return step.Name
	case hcl.TraverseAttr:
		return step.Name
	case hcl.TraverseIndex:
		if step.Key.Type() == cty.String {
			return step.Key.AsString()
		}
	}
	return ""
}

// value returns a new tree, which is never nil.
func (m *module) value(e expression) *syntax.Node {
	n := &syntax.Node{Span: e.span()}
	if m.stepsLeft--; m.stepsLeft < 0 || m.depth > syntax.MaxDepth {
		return n
	}
	m.depth++
	defer func() { m.depth-- }()
	switch written := e.Expression.(type) {
	case *hclsyntax.LiteralValueExpr:
		setLiteral(n, written.Val)
	case *hclsyntax.UnaryOpExpr:
		if literal, mistakes := written.Value(nil); !mistakes.HasErrors() {
			setLiteral(n, literal)
		}
	case *hclsyntax.ParenthesesExpr:
		return m.value(e.part(written.Expression))
	case *hclsyntax.TemplateWrapExpr:
		return m.value(e.part(written.Wrapped))
	case *hclsyntax.TemplateExpr:
		m.setText(n, e, written.Parts)
	case *hclsyntax.TupleConsExpr:
		n.Kind, n.Style = syntax.List, syntax.Flow
		for _, item := range written.Exprs {
			n.Add(m.value(e.part(item)))
		}
	case *hclsyntax.ObjectConsExpr:
		m.setEntries(n, e, written.Items)
	case *hclsyntax.ScopeTraversalExpr:
		return m.follow(n, written.Traversal)
	case *hclsyntax.FunctionCallExpr:
		return m.call(n, e, written)
	}
	return n
}

func setLiteral(n *syntax.Node, literal cty.Value) {
	switch {
	case !literal.IsKnown():
	case literal.IsNull():
		n.Kind = syntax.Null
	case literal.Type() == cty.String:
		n.Kind, n.Text = syntax.String, literal.AsString()
	case literal.Type() == cty.Bool:
		n.Kind, n.Text = syntax.Bool, strconv.FormatBool(literal.True())
	case literal.Type() == cty.Number:
		number, _ := literal.AsBigFloat().Float64()
		if n.Kind, n.Text = syntax.Int, strconv.FormatFloat(number, 'f', -1, 64); strings.ContainsAny(n.Text, ".I") {
			n.Kind = syntax.Float
		}
	}
}

func (m *module) setText(n *syntax.Node, e expression, parts []hclsyntax.Expression) {
	var text strings.Builder
	for _, part := range parts {
		value := m.value(e.part(part))
		if !value.Scalar() || text.Len() > maxText {
			return
		}
		text.WriteString(value.Text)
	}
	n.Kind, n.Style, n.Text = syntax.String, syntax.DoubleQuoted, text.String()
}

func (m *module) setEntries(n *syntax.Node, e expression, items []hclsyntax.ObjectConsItem) {
	n.Kind, n.Style = syntax.Mapping, syntax.Flow
	var entries []*syntax.Node
	for _, item := range items {
		key, mistakes := item.KeyExpr.Value(nil)
		if mistakes.HasErrors() || key.Type() != cty.String || !key.IsKnown() || key.IsNull() {
			n.Mark(syntax.Open)
			continue
		}
		entry := m.value(e.part(item.ValueExpr))
		entry.Key, entry.KeySpan = key.AsString(), e.part(item.KeyExpr).span()
		entries = append(entries, entry)
	}
	addLatest(n, entries)
}

// addLatest adds the last entry of each key.
func addLatest(mapping *syntax.Node, entries []*syntax.Node) {
	latest := make(map[string]*syntax.Node, len(entries))
	for _, entry := range entries {
		latest[entry.Key] = entry
	}
	for _, entry := range entries {
		if latest[entry.Key] == entry {
			mapping.Add(entry)
		}
	}
}

// follow returns what a reference leads to, or unknown.
func (m *module) follow(unknown *syntax.Node, reference hcl.Traversal) *syntax.Node {
	found, rest := m.arguments, reference
	if len(reference) == 2 && found == nil && reference.RootName() == "path" && keyOf(reference[1]) == "module" {
		return &syntax.Node{Kind: syntax.String, Text: ".", Span: unknown.Span}
	}
	m.withLocal(reference, func(local expression) { found, rest = m.value(local), reference[2:] })
	for _, step := range rest {
		found = found.Entry(keyOf(step))
	}
	switch {
	case found == nil:
		return unknown
	case m.arguments != nil:
		return found.Clone()
	}
	found.Parent = nil
	return found
}

func (m *module) call(n *syntax.Node, e expression, call *hclsyntax.FunctionCallExpr) *syntax.Node {
	if call.ExpandFinal || len(call.Args) == 0 {
		return n
	}
	switch first := e.part(call.Args[0]); call.Name {
	case "tomap", "tolist", "nonsensitive":
		return m.value(first)
	case "yamldecode", "jsondecode":
		if document := m.document(first); document.Present() {
			return document.Clone()
		}
	case "concat":
		n.Kind = syntax.List
		for _, argument := range call.Args {
			list := m.value(e.part(argument))
			if !list.Complete() {
				n.Mark(syntax.Open)
			}
			for _, item := range list.Elements() {
				n.Add(item)
			}
		}
	case "merge":
		n.Kind = syntax.Mapping
		var entries []*syntax.Node
		for _, argument := range call.Args {
			mapping := m.value(e.part(argument))
			if !mapping.Complete() {
				// It may replace any entry so far.
				n.Flags, entries = syntax.Open, nil
			}
			entries = append(entries, mapping.Entries()...)
		}
		addLatest(n, entries)
	}
	return n
}
