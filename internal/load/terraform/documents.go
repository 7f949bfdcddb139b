package terraform

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/load/install"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// layers returns the values in a list of YAML texts.
func (m *module) layers(e expression) (layers []*syntax.Node) {
	layers = []*syntax.Node{install.UnknownLayer()}
	switch written := e.Expression.(type) {
	case *hclsyntax.TupleConsExpr:
		layers = nil
		for _, item := range written.Exprs {
			layers = append(layers, m.document(e.part(item)))
		}
	case *hclsyntax.ScopeTraversalExpr:
		if len(written.Traversal) == 2 {
			m.withLocal(written.Traversal, func(local expression) { layers = m.layers(local) })
		}
	case *hclsyntax.FunctionCallExpr:
		if !written.ExpandFinal && slices.Contains([]string{"concat", "compact", "tolist"}, written.Name) {
			layers = nil
			for _, argument := range written.Args {
				layers = append(layers, m.layers(e.part(argument))...)
			}
		}
	}
	return layers
}

// document returns the values that an expression gives as YAML. They are nil if it is empty.
func (m *module) document(e expression) (values *syntax.Node) {
	switch written := e.Expression.(type) {
	case *hclsyntax.TemplateWrapExpr:
		return m.document(e.part(written.Wrapped))
	case *hclsyntax.TemplateExpr:
		if whole := e.span(); strings.HasPrefix(whole.Text(), "<<") {
			start, end := strings.IndexByte(whole.Text(), '\n')+1, strings.LastIndexByte(strings.TrimSpace(whole.Text()), '\n')+1
			return m.template(e, written.Parts, yaml.Part{Start: whole.Start + start, End: whole.Start + max(start, end)})
		}
	case *hclsyntax.ScopeTraversalExpr:
		if values = install.UnknownLayer(); len(written.Traversal) == 2 {
			m.withLocal(written.Traversal, func(local expression) { values = m.document(local) })
			return values
		}
	case *hclsyntax.FunctionCallExpr:
		if len(written.Args) > 0 && !written.ExpandFinal {
			return m.documentOfCall(e, written)
		}
	}
	return install.LayerIn(m.value(e))
}

func (m *module) documentOfCall(e expression, call *hclsyntax.FunctionCallExpr) *syntax.Node {
	switch first := e.part(call.Args[0]); call.Name {
	case "yamlencode", "jsonencode":
		return m.value(first)
	case "trimspace", "chomp":
		return m.document(first)
	case "file", "templatefile":
		name, isKnown := m.value(first).Str()
		if isKnown && call.Name == "file" {
			return install.LayerAt(m.workspace, files.PathFrom(m.folder, name))
		}
		if isKnown && len(call.Args) == 2 && m.arguments == nil {
			return m.templateFile(files.PathFrom(m.folder, name), m.value(e.part(call.Args[1])))
		}
	}
	return install.UnknownLayer()
}

func (m *module) templateFile(name string, arguments *syntax.Node) *syntax.Node {
	text, err := m.workspace.Read(name)
	if err != nil || len(text) > syntax.MaxFileSize || isTooDeep(text) {
		return install.UnknownLayer()
	}
	parsed, mistakes := hclsyntax.ParseTemplate([]byte(text), name, hcl.InitialPos)
	template, isText := parsed.(*hclsyntax.TemplateExpr)
	if mistakes.HasErrors() || !isText {
		return install.UnknownLayer()
	}
	m.arguments = arguments
	defer func() { m.arguments = nil }()
	return m.template(expression{&file{source: &syntax.Source{Path: name, Text: text}}, template}, template.Parts, yaml.Part{End: len(text)})
}

// hole is a stretch of a template that is not literal text.
type hole struct {
	start, end int
	// value is what it prints, or nil.
	value *syntax.Node
}

// template reads YAML where it is written, with each hole masked by text of the same length.
func (m *module) template(e expression, parts []hclsyntax.Expression, body yaml.Part) *syntax.Node {
	masked := []byte(e.in.source.Text[:body.End])
	holes, lacksLines := m.holesIn(e, parts, body), false
	for _, h := range holes {
		line := masked[bytes.LastIndexByte(masked[:h.start], '\n')+1 : h.start]
		filler := byte('x')
		if len(bytes.TrimSpace(line)) == 0 && !bytes.HasPrefix(masked[h.end:], []byte(":")) || bytes.Contains(masked[h.start:h.end], []byte("\n")) {
			filler, lacksLines = ' ', true
		}
		for i := h.start; i < h.end; i++ {
			if masked[i] != '\n' {
				masked[i] = filler
			}
		}
	}
	source := &syntax.Source{Path: e.in.source.Path, Text: string(masked), Dialect: yaml.DialectOf(string(masked[body.Start:]))}
	read := yaml.ParsePart(source, body, yaml.Options{})
	if len(read.Roots) != 1 || slices.ContainsFunc(read.Problems, func(problem syntax.Problem) bool { return problem.Fault == syntax.Malformed }) {
		return install.UnknownLayer()
	}
	// Messages quote what is written.
	source.Text = e.in.source.Text
	read.Roots[0].Visit(func(n *syntax.Node) {
		fill(n, holes)
		if lacksLines && n.Kind.IsCollection() {
			n.Mark(syntax.Open)
		} else if lacksLines && (n.Kind == syntax.Null || n.Style == syntax.Literal || n.Style == syntax.Folded) {
			n.Forget()
		}
	})
	return read.Roots[0]
}

// holesIn returns those between a template's literal parts, in order.
func (m *module) holesIn(e expression, parts []hclsyntax.Expression, body yaml.Part) (holes []hole) {
	text, start := e.in.source.Text, body.Start
	var within []hclsyntax.Expression
	closeAt := func(end int) {
		gap := text[min(start, end):end]
		if content := strings.TrimSpace(gap); content != "" {
			h := hole{start: start + strings.Index(gap, content)}
			if h.end = h.start + len(content); len(within) == 1 {
				h.value = m.value(e.part(within[0]))
			}
			holes = append(holes, h)
		}
	}
	for _, part := range parts {
		literal, isLiteral := part.(*hclsyntax.LiteralValueExpr)
		// A literal with an escape, such as $${, is not what it spells.
		if at := e.part(part).span(); isLiteral && literal.Val.Type() == cty.String && !strings.Contains(at.Text(), "$${") && !strings.Contains(at.Text(), "%%{") {
			closeAt(min(at.Start, body.End))
			start, within = at.End, nil
		} else {
			within = append(within, part)
		}
	}
	closeAt(body.End)
	return holes
}

// fill gives a node what its holes print, or makes it unknown.
func fill(n *syntax.Node, holes []hole) {
	holesAt := func(at syntax.Span) []hole {
		first, _ := slices.BinarySearchFunc(holes, at.Start+1, func(h hole, offset int) int { return h.end - offset })
		count, _ := slices.BinarySearchFunc(holes[first:], at.End, func(h hole, offset int) int { return h.start - offset })
		return holes[first : first+count]
	}
	if count := len(n.Items); n.Kind == syntax.Mapping {
		if n.Items = slices.DeleteFunc(n.Items, func(entry *syntax.Node) bool { return len(holesAt(entry.KeySpan)) > 0 }); len(n.Items) < count {
			n.Mark(syntax.Open)
		}
	}
	own := holesAt(n.Span)
	if !n.Scalar() || len(own) == 0 {
		return
	}
	value := own[0].value
	isWhole := len(own) == 1 && len(n.Text) == own[0].end-own[0].start
	switch {
	case !isWhole || !value.Scalar() || !plainText().MatchString(value.Text):
		n.Forget()
	case n.Style == syntax.Plain:
		typed := yaml.Parse(&syntax.Source{Text: value.Text}, yaml.Options{}).Roots[0]
		n.Kind, n.Text = typed.Kind, typed.Text
	default:
		n.Text = value.Text
	}
}

// plainText matches what is one scalar wherever YAML has it.
var plainText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^-?[\w/]([\w./:@-]*[\w/])?$`) })
