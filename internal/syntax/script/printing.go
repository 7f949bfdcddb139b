package script

import (
	"slices"

	"pulumi-k8s-lsp/internal/syntax"
)

// Printing is an expression that turns unknown values into text. Only the host knows whether they have any.
type Printing struct {
	Form  Form
	File  *File
	Holes []Entry

	expr *Expr
}

// Form is a way of turning values into text.
type Form uint8

// The forms.
const (
	Interpolated Form = iota
	Concatenated
	// Formatted is by a format and its operands, Converted by a function of one value, and Serialized as JSON.
	Formatted
	Converted
	Serialized
)

// maxPrinted bounds the printings that one string remembers, and the holes of each.
const maxPrinted = 8

func (m *Machine) notePrinting(result *Value, form Form, e *Expr, holes []Entry) *Value {
	holes = slices.DeleteFunc(holes, func(hole Entry) bool { return hole.Value.scalar() || hole.Value.stringy() })
	if len(holes) > 0 && e != nil && len(result.printed) < maxPrinted {
		result.printed = append(result.printed, &Printing{Form: form, File: m.file, Holes: holes[:min(len(holes), maxPrinted)], expr: e})
	}
	return result
}

func entriesOf(collections ...*Value) (entries []Entry) {
	for _, collection := range collections {
		for _, entry := range collection.Entries {
			entries = append(entries, *entry)
		}
	}
	return entries
}

// Printings returns the expressions by which unknown values came to be part of a string.
func (v *Value) Printings() []*Printing { return v.Identity().printed }

// Span returns the whole expression.
func (p *Printing) Span() syntax.Span { return p.spanOf(p.expr) }

// Callee returns what stands before the arguments, if the expression is a call.
func (p *Printing) Callee() syntax.Span {
	if p.expr.Op != OpCall {
		return syntax.Span{}
	}
	return p.spanOf(p.expr.X)
}

func (p *Printing) spanOf(e *Expr) syntax.Span { return p.File.Source.Span(e.Start, e.End) }

// Part is a piece of a string: text, or else the code that gives a value.
type Part struct {
	Text string
	Code syntax.Span
}

// Parts returns those of a template or the operands of a concatenation, or nil if some cannot be told.
func (p *Printing) Parts() (parts []Part) {
	e := p.expr
	if p.Form == Concatenated {
		for ; e.Op == OpBinary && e.Text == "+"; e = e.X {
			parts = append(parts, Part{Code: p.spanOf(e.Y)})
		}
		parts = append(parts, Part{Code: p.spanOf(e)})
		slices.Reverse(parts)
		return parts
	}
	for _, part := range e.List {
		switch {
		case p.Form != Interpolated || part.Op != OpString && part.X == nil:
			return nil
		case part.Op == OpString:
			parts = append(parts, Part{Text: part.Text})
		default:
			parts = append(parts, Part{Code: p.spanOf(part.X)})
		}
	}
	return parts
}

func markTested(values ...*Value) {
	for _, value := range values {
		for _, leaf := range value.Leaves() {
			leaf.first().tested = true
		}
	}
}

// MarkTested notes that the call tests the types of its arguments.
func (c *Call) MarkTested() { markTested(c.values()...) }

// IsTested reports whether code tests the value's type, and so may treat each type in its own way.
func (v *Value) IsTested() bool { return v.first().tested }

// first is Identity for deferred values too.
func (v *Value) first() *Value {
	for v.From != nil && v.Text == "" {
		v = v.From
	}
	return v
}
