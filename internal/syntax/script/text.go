package script

import (
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// text returns a value as it prints inside a string, if that is certain.
func (m *Machine) text(v *Value) (string, bool) {
	if m.language().Coerces {
		return v.Text, v.Kind == String || v.Kind == Number || v.Kind == Bool
	}
	// 1.0 and 1 may print differently, and they are one number here.
	return v.Text, v.Kind == String || v.Kind == Number && (v.Span.Text() == v.Text || v.counts)
}

func (m *Machine) template(e *Expr) *Value {
	result := &Value{Kind: String, Span: m.span(e)}
	var text, written, masked strings.Builder
	var holes []*Value
	var printed []Entry
	for _, part := range e.List {
		if part.Op == OpString {
			text.WriteString(part.Text)
			written.WriteString(part.Text)
			masked.WriteString(part.Text)
			continue
		}
		hole := &Value{}
		if part.X != nil {
			hole = m.eval(part.X)
		}
		holes = append(holes, hole)
		if piece, known := m.text(hole); known && text.Len()+len(piece) < maxText && m.spend(len(piece)/64) {
			text.WriteString(piece)
		} else {
			result.Kind = Unknown
			printed = append(printed, Entry{Value: hole, Written: m.span(part)})
		}
		source := m.span(part).Text()
		if len(source) < len(HoleMark) || len(source) > maxHoleText {
			source = HoleMark
		}
		written.WriteString(source)
		masked.WriteString(HoleMark + strings.Repeat("_", len(source)-len(HoleMark)))
	}
	if result.Kind == String {
		result.Text = text.String()
	} else {
		result = computed(syntax.String, holes...)
		result.Span = m.span(e)
	}
	if !e.is(Tagged) {
		m.notePrinting(result, Interpolated, e, printed)
	}
	if strings.Contains(masked.String(), "\n") {
		result.draft = &Draft{written.String(), masked.String()}
	}
	result.Sources = holes
	return result
}

// maxHoleText bounds how much of a hole a draft repeats, since holes nest.
const maxHoleText = 200

// concatenate follows "+" where one side is a string.
func (m *Machine) concatenate(a, b *Value, e *Expr) *Value {
	left, leftKnown := m.text(a)
	right, rightKnown := m.text(b)
	if size := len(left) + len(right); leftKnown && rightKnown && size < maxText && m.spend(size/64) {
		return &Value{Kind: String, Text: left + right, Span: m.span(e)}
	}
	result := computed(syntax.String, a, b)
	holes := []Entry{{Value: a, Written: m.span(e.X)}, {Value: b, Written: m.span(e.Y)}}
	// A chain of them is one printing.
	if i := slices.IndexFunc(result.printed, func(p *Printing) bool { return p.expr == e.X && p.Form == Concatenated }); i >= 0 {
		holes = slices.Concat(result.printed[i].Holes, holes[1:])
		result.printed = slices.Delete(result.printed, i, i+1)
	}
	m.notePrinting(result, Concatenated, e, holes)
	return result
}

// Printf returns the string that a call makes of a format with verbs such as %s, and of the arguments after it.
func (c *Call) Printf() *Value {
	m, format, operands := c.machine, c.Arg(0, "").Value, c.values()
	unknown := computed(syntax.String, operands...)
	if format.Kind != String || c.Args.Open {
		return unknown
	}
	var text strings.Builder
	for rest, operands := format.Text, operands[1:]; text.Len() < maxText; {
		before, after, found := strings.Cut(rest, "%")
		text.WriteString(before)
		switch {
		case !found && len(operands) == 0 && m.spend(text.Len()/64):
			return &Value{Kind: String, Text: text.String(), Span: c.Span}
		case strings.HasPrefix(after, "%"):
			text.WriteByte('%')
		case after == "" || len(operands) == 0:
			return unknown
		default:
			piece, known := m.text(operands[0])
			if !known || after[0] != 'v' && after[0] != map[Kind]byte{String: 's', Number: 'd'}[operands[0].Kind] {
				return unknown
			}
			text.WriteString(piece)
			operands = operands[1:]
		}
		rest = after[1:]
	}
	return unknown
}

// printOperands follows "%" on a format, whose operands are one value or a list of them.
func (m *Machine) printOperands(e *Expr, operands *Value) *Value {
	result, holes := computed(syntax.String, operands), []Entry{{Value: operands, Written: m.span(e.Y)}}
	if operands.Kind == List {
		holes = entriesOf(operands)
	}
	m.notePrinting(result, Formatted, e, holes)
	return result
}

// dedent removes the common indentation. Unless exact, the result is only fit to be parsed as a draft.
func dedent(v *Value, exact bool) *Value {
	strip := func(text, guide string) string {
		indent := -1
		for line := range strings.Lines(guide) {
			if width := len(line) - len(strings.TrimLeft(line, " ")); strings.TrimSpace(line) != "" && (indent < 0 || width < indent) {
				indent = width
			}
		}
		var stripped strings.Builder
		for line := range strings.Lines(text) {
			stripped.WriteString(line[min(max(indent, 0), len(line)-len(strings.TrimLeft(line, " "))):])
		}
		return stripped.String()
	}
	result := &Value{Type: syntax.String, Span: v.Span, printed: v.printed}
	switch {
	case v.draft != nil && strings.Count(v.draft.Written, "\n") == strings.Count(v.draft.Masked, "\n"):
		result.draft = &Draft{strip(v.draft.Written, v.draft.Masked), strip(v.draft.Masked, v.draft.Masked)}
	case v.Kind == String && exact && len(v.Text) < maxText:
		result.Kind, result.Text = String, strip(v.Text, v.Text)
	}
	return result
}

// joinPath follows the operations that make one path of several parts.
func joinPath(operation Operation, parts []*Value, at syntax.Span) *Value {
	var texts []string
	for i, part := range parts {
		// The languages differ on what an empty or absolute part does.
		if part.Kind != String || part.Text == "" || i > 0 && path.IsAbs(part.Text) || len(part.Text) > maxText/len(parts) {
			return computed(syntax.Unknown, parts...)
		}
		texts = append(texts, part.Text)
	}
	if len(texts) == 0 {
		return &Value{}
	}
	joined := &Value{Kind: String, Text: path.Join(texts...), Span: at, isPath: operation == PathObject}
	switch {
	case operation == JoinPathAsIs:
		joined.Text = strings.ReplaceAll(strings.Join(texts, "/"), "//", "/")
	case operation == FolderOf && strings.Contains(strings.Trim(texts[0], "/"), "/"):
		joined.Text = path.Dir(joined.Text)
	case operation == FolderOf, operation == AbsolutePath && !path.IsAbs(joined.Text):
		return Typed(syntax.String)
	}
	return joined
}
