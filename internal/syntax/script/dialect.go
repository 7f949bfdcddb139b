package script

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// Code is a value to be written that is source text already.
type Code string

// Dialect edits the literals behind the trees of a machine.
type Dialect struct {
	Language Language
	// Respell returns a field's name in the language's own style, if it has one.
	Respell func(field string) string
}

// Spell returns a field's name as it is written in a mapping.
func (d Dialect) Spell(mapping *syntax.Node, field string) string {
	origin := OriginOf(mapping)
	if d.Respell == nil || origin == nil || !origin.Respelled {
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

// Render returns a value as source text.
func (d Dialect) Render(value any) string {
	var parts []string
	switch value := value.(type) {
	case Code:
		return string(value)
	case string:
		var text strings.Builder
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		if encoder.Encode(value) != nil {
			return ""
		}
		return strings.TrimSuffix(text.String(), "\n")
	case bool:
		text := strconv.FormatBool(value)
		if d.Language == Python {
			return strings.ToUpper(text[:1]) + text[1:]
		}
		return text
	case int:
		return strconv.Itoa(value)
	case int64:
		return strconv.FormatInt(value, 10)
	case float64:
		return formatNumber(value)
	case []any:
		for _, item := range value {
			parts = append(parts, d.Render(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case syntax.Pairs:
		for _, pair := range value {
			parts = append(parts, d.key(nil, pair.Key)+d.Render(pair.Value))
		}
		return d.braces(parts)
	}
	return ""
}

func (d Dialect) braces(fields []string) string {
	if d.Language == Python || len(fields) == 0 {
		return "{" + strings.Join(fields, ", ") + "}"
	}
	return "{ " + strings.Join(fields, ", ") + " }"
}

// name returns a key as it is written in a literal, or "" if it cannot be. A nil literal is a new one.
func (d Dialect) name(in *literal, key string) string {
	word := key != "" && !IsNumberStart(key, 0) && IsWordByte(key[0]) && WordEnd(key, 0) == len(key)
	switch keyword := in != nil && in.expr.Op == OpCall; {
	case keyword && (!word || strings.Contains(key, "$") || d.Respell(key) == key+"_"):
		return ""
	case keyword, word && d.Language == JavaScript:
		return key
	}
	return d.Render(key)
}

// key returns all that precedes a field's value, or "".
func (d Dialect) key(in *literal, key string) string {
	switch name := d.name(in, key); {
	case name == "":
		return ""
	case in != nil && in.expr.Op == OpCall:
		return name + "="
	default:
		return name + ": "
	}
}

// Set gives a scalar another value. A constant that serves other ends too is
// converted where it is used, if only its type is wrong.
func (d Dialect) Set(n *syntax.Node, value any) []syntax.Edit {
	origin, text := OriginOf(n), d.Render(value)
	if origin == nil || text == "" || origin.core.literal != spelled {
		return nil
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

// convert turns a number into a string where it is used, or a string into a whole number.
func (d Dialect) convert(n *syntax.Node, value any) []syntax.Edit {
	toNumber, toString := "Number(", "String("
	if d.Language == Python {
		toNumber, toString = "int(", "str("
	}
	if OriginOf(n).Value.Kind == Deferred {
		return nil
	}
	switch value.(type) {
	case string:
		if n.Kind == syntax.Int || n.Kind == syntax.Float {
			return Surround(n, toString, ")")
		}
	case int, int64:
		if n.Kind == syntax.String {
			return Surround(n, toNumber, ")")
		}
	}
	return nil
}

// Wrap turns a value into a list of that one value.
func (d Dialect) Wrap(value *syntax.Node) []syntax.Edit {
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
	if entry == nil || entry.item.Op != OpField || entry.item.X.Op != OpString {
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
	return syntax.UnsafeIf(origin.entryIsRead() || isReused, entry.literal.cut([]*Expr{entry.item}, nil))
}

// literalOf returns the literal in which a collection can be given more, or nil.
func literalOf(n *syntax.Node, kind syntax.Kind) *literal {
	origin := OriginOf(n)
	if origin == nil || n.Kind != kind || origin.core.literal == nil || origin.core.literal.expr.is(Partial) {
		return nil
	}
	if kind == syntax.List && origin.core.literal.expr.Op != OpArray {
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
		key, value := d.key(into, name), d.Render(pair.Value)
		if key == "" || value == "" || !takes(mapping, name, pair.Key) {
			return nil
		}
		fields = append(fields, piece{text: key + value})
	}
	return syntax.UnsafeIf(OriginOf(mapping).isShared(), into.add(fields))
}

// Append adds an item to a list.
func (d Dialect) Append(list *syntax.Node, value any) []syntax.Edit {
	into, text := literalOf(list, syntax.List), d.Render(value)
	if into == nil || text == "" || into.file.Source.Text[into.expr.Start] != '[' {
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
