package script

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// Code is a value to be written that is source text already.
type Code string

// Dialect edits the literals behind the trees of a machine.
type Dialect struct{ *Language }

// Spell returns a field's name as it is written in a mapping.
func (d Dialect) Spell(mapping *syntax.Node, field string) string {
	origin := OriginOf(mapping)
	if d.Respell == nil || origin == nil || !origin.Respelled {
		return field
	}
	if mapping.Style != syntax.Call && d.Typed != nil {
		return field
	}
	if mapping.Style != syntax.Call {
		// A dict takes either spelling: follow its other keys.
		for _, entry := range mapping.Items[:min(len(mapping.Items), indexFrom)] {
			if own := OriginOf(entry); own != nil && !own.Stray && d.Respell(entry.Key) != entry.Key {
				if own.entry.Key == entry.Key {
					return field
				}
				break
			}
		}
	}
	return d.Respell(field)
}

// Set gives a scalar another value. A constant that serves other ends too is
// converted where it is used, if only its type is wrong.
func (d Dialect) Set(n *syntax.Node, value any) []syntax.Edit {
	origin, text := OriginOf(n), d.Render(value)
	if origin == nil || text == "" || origin.core.literal != spelled {
		return nil
	}
	if kind := kindOf(value); d.Typed != nil && kind != n.Kind {
		return d.retype(n, value)
	}
	uses := origin.core.nodes
	alike := origin.core.reads <= len(uses) && !slices.ContainsFunc(uses, func(use *syntax.Node) bool {
		return use.Name() != n.Name() || OriginOf(use).Shape != origin.Shape
	})
	replaced := []syntax.Edit{n.Span.Replace(text)}
	if alike && !origin.valueIsRead() {
		// As text, 1_000 and 0x10 could stand for their digits or for their values.
		return syntax.UnsafeIf(n.Kind == syntax.Int && strings.ContainsAny(n.Span.Text(), "_xXoObB"), replaced)
	}
	if n.Extra.Written.Source == nil {
		return syntax.UnsafeIf(true, replaced)
	}
	if converted := d.convert(n, value); converted != nil || !alike {
		return converted
	}
	return syntax.UnsafeIf(true, replaced)
}

// retype gives a value that is written in its place one of another type, with the name of that type.
func (d Dialect) retype(n *syntax.Node, value any) []syntax.Edit {
	entry := OriginOf(n).entry
	if entry.literal == nil || n.Slot() != n || !entry.Written.Holds(n.Span) {
		return nil
	}
	text := d.render(entry.literal.describe(), value)
	if text == "" {
		return nil
	}
	return syntax.UnsafeIf(OriginOf(n).entryIsRead() || wantedOtherwise(n), []syntax.Edit{entry.Written.Replace(text)})
}

// convert turns a number into a string where it is used, or a string into a whole number.
func (d Dialect) convert(n *syntax.Node, value any) []syntax.Edit {
	if OriginOf(n).Value.Kind == Deferred || d.StringFunction == "" {
		return nil
	}
	switch value.(type) {
	case string:
		if n.Kind == syntax.Int || n.Kind == syntax.Float {
			return Surround(n, d.StringFunction+"(", ")")
		}
	case int, int64:
		if n.Kind == syntax.String {
			return Surround(n, d.NumberFunction+"(", ")")
		}
	}
	return nil
}

// Wrap turns a value into a list of that one value.
func (d Dialect) Wrap(value *syntax.Node) []syntax.Edit {
	if d.Typed != nil {
		return nil
	}
	origin := OriginOf(value)
	isNamed := origin != nil && value.Extra.Written.Source != nil && origin.core.literal != nil
	if isNamed && origin.core.reads <= 1 && origin.core.owner == nil && !origin.valueIsRead() {
		return enclose(value.Span, "[", "]")
	}
	return Surround(value, "[", "]")
}

func enclose(at syntax.Span, before, after string) []syntax.Edit {
	return []syntax.Edit{at.Source.Span(at.Start, at.Start).Replace(before), at.Source.Span(at.End, at.End).Replace(after)}
}

// Surround puts text around the expression that stands in a node's place.
func Surround(n *syntax.Node, before, after string) []syntax.Edit {
	origin := OriginOf(n)
	if origin == nil || origin.entry.item == nil {
		return nil
	}
	at := origin.entry.Written
	switch {
	case slices.ContainsFunc(origin.uses(), func(use *syntax.Node) bool { return use.Span != n.Slot().Span }):
		// In a loop or function, the expression gives other values too.
		return nil
	case n.Slot() != n && n.Extra.Written.Source != nil:
		return nil
	case n.Slot() != n:
		at = n.Span
	case origin.entry.item.is(Shorthand):
		before = at.Text() + ": " + before
	}
	return syntax.UnsafeIf(origin.entryIsRead() || wantedOtherwise(n.Slot()), enclose(at, before, after))
}

// wantedOtherwise reports whether another use of a node's entry needs a value of another shape.
func wantedOtherwise(n *syntax.Node) bool {
	origin := OriginOf(n)
	return slices.ContainsFunc(origin.uses(), func(use *syntax.Node) bool { return OriginOf(use).Shape != origin.Shape })
}

// movable returns a node's entry if it can be renamed or taken away: it is
// written in a literal, no code reads it by name, and it is as wrong wherever it is used.
func movable(n *syntax.Node) *Entry {
	origin := OriginOf(n)
	if origin == nil || origin.entry.item == nil || origin.entry.literal.expr.is(Partial) || origin.machine.read[origin.entry.item] {
		return nil
	}
	uses := origin.uses()
	if len(uses) > maxUnrolled || slices.ContainsFunc(uses, func(use *syntax.Node) bool { return OriginOf(use).Stray != origin.Stray }) {
		return nil
	}
	return origin.entry
}

// Rename changes an entry's key.
func (d Dialect) Rename(n *syntax.Node, field string) []syntax.Edit {
	n = n.Slot()
	entry := movable(n)
	if entry == nil || entry.item.Op != OpField || entry.item.X.Op != OpString && !entry.literal.keywords {
		return nil
	}
	key := d.Spell(n.Parent, field)
	name := d.name(entry.literal, key)
	switch written := entry.KeySpan.Text(); {
	case name == "":
		return nil
	case entry.item.is(Shorthand):
		name += ": " + written
	case written[0] == '"' || written[0] == '\'' && !strings.ContainsAny(key, `'\`):
		name = strings.ReplaceAll(d.Render(key), `"`, written[:1])
	}
	return syntax.UnsafeIf(OriginOf(n).entryIsRead(), []syntax.Edit{entry.KeySpan.Replace(name)})
}

// Remove deletes an entry or a list item. A field whose value is written elsewhere
// stays unless its key is wrong, since it may be given other values too.
func (d Dialect) Remove(n *syntax.Node) []syntax.Edit {
	entry := movable(n)
	if entry == nil || n.Slot() != n || n.Extra.Written.Source != nil && OriginOf(n).Known {
		return nil
	}
	origin := OriginOf(n)
	// What is redundant in one use of a constant may be needed in another.
	isReused := len(origin.uses()) > 1 && OriginOf(n.Parent).isShared()
	// A compiler may refuse the variable or import that is then unused.
	mayOrphan := d.Typed != nil && entry.item.usesNames()
	return syntax.UnsafeIf(origin.entryIsRead() || isReused || mayOrphan, entry.literal.cut([]*Expr{entry.item}, nil))
}

// usesNames reports whether a field's value, or an item, mentions any variable or import.
func (e *Expr) usesNames() (uses bool) {
	if e.Op == OpField {
		e = e.Y
	}
	e.walk(func(part *Expr) bool {
		uses = uses || part.Op == OpName
		return !uses
	})
	return uses
}

// literalOf returns the literal in which a collection can be given more, or nil.
func literalOf(n *syntax.Node, kind syntax.Kind) *literal {
	origin := OriginOf(n)
	if origin == nil || n.Kind != kind || origin.core.literal == nil || origin.core.literal.expr.is(Partial|Obscure) {
		return nil
	}
	if kind == syntax.List && origin.core.literal.expr.Op == OpCall {
		return nil
	}
	return origin.core.literal
}

// takes reports whether a mapping's literal is without the key, even with an undefined value.
func takes(mapping *syntax.Node, keys ...string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool { return OriginOf(mapping).core.Entry(key) != nil })
}

// Insert adds entries to a mapping.
func (d Dialect) Insert(mapping *syntax.Node, entries syntax.Pairs) []syntax.Edit {
	into := literalOf(mapping, syntax.Mapping)
	if into == nil {
		return nil
	}
	var fields []piece
	for _, pair := range entries {
		name := d.Spell(mapping, pair.Key)
		key, value := d.key(into, name), d.render(into.describe(), pair.Value)
		if key == "" || value == "" || !takes(mapping, name, pair.Key) {
			return nil
		}
		fields = append(fields, piece{text: key + value})
	}
	return syntax.UnsafeIf(OriginOf(mapping).isShared(), into.add(fields))
}

// Append adds an item to a list.
func (d Dialect) Append(list *syntax.Node, value any) []syntax.Edit {
	into := literalOf(list, syntax.List)
	// A tuple may have no brackets to add within.
	if into == nil || into.expr.Op == OpArray && into.file.Source.Text[into.expr.Start] != '[' {
		return nil
	}
	text := d.render(into.describe(), value)
	if text == "" {
		return nil
	}
	return syntax.UnsafeIf(OriginOf(list).isShared(), into.add([]piece{{text: text}}))
}

// maxSearched bounds the variables of a scope that is searched for each finding.
const maxSearched = 1000

// NameOf returns a variable that can be used where a node is written and whose value matches, or "".
func NameOf(n *syntax.Node, matches func(*Value) bool) string {
	origin := OriginOf(n)
	if origin == nil || origin.entry.literal == nil {
		return ""
	}
	at, best := origin.entry.literal, ""
	for in := at.scope; in != nil && best == "" && len(in.names) <= maxSearched; in = in.parent {
		for name, v := range in.names {
			if v.value != nil && v.writes <= 1 && v.serial < at.serial && matches(v.value) && at.scope.find(name) == v && (best == "" || name < best) {
				best = name
			}
		}
	}
	return best
}
