package install

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"pulumi-k8s-lsp/internal/load/helm"
	"pulumi-k8s-lsp/internal/syntax"
)

// Assignment sets one value by its path, as helm --set does.
type Assignment struct {
	Path, Value *syntax.Node
	// AsString keeps Helm from reading a number, a boolean or null in the text.
	AsString bool
}

// maxIndex bounds the list that an assignment may make. Helm's own bound is far beyond real use.
const maxIndex = 1000

// pathStep matches a key, in which a backslash escapes, with any indexes after it.
var pathStep = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^((?:\\.|[^\\.\[=,])+)((?:\[\d+\])*)(?:\.|$)`)
})

var unescaped = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\(.)`) })

// Assign returns some layers with one more, for the assignments.
func Assign(layers []*syntax.Node, assignments []Assignment) []*syntax.Node {
	if len(assignments) == 0 {
		return layers
	}
	layer, earlier := &syntax.Node{Kind: syntax.Mapping}, helm.Layered(layers)
	for _, assignment := range assignments {
		if !assignment.apply(layer, earlier) {
			layer.Mark(syntax.Open)
		}
	}
	return append(layers, layer)
}

// apply reports whether the path could be read.
func (a Assignment) apply(layer, earlier *syntax.Node) bool {
	rest := textOf(a.Path)
	if rest == "" || a.Path.Span.Source == nil {
		return false
	}
	slot, unread := layer, a.Path.Span
	for rest != "" {
		step := pathStep().FindStringSubmatch(rest)
		if step == nil {
			return false
		}
		key, at := unescaped().ReplaceAllString(step[1], "$1"), a.Path.Span
		if start := strings.Index(unread.Text(), step[1]); start >= 0 {
			at = unread.Source.Span(unread.Start+start, unread.Start+start+len(step[1]))
			unread.Start = at.End
		}
		slot, earlier, rest = entryIn(slot, key, at), earlier.Entry(key), rest[len(step[0]):]
		for digits := range strings.FieldsFuncSeq(step[2], func(r rune) bool { return r == '[' || r == ']' }) {
			index, err := strconv.Atoi(digits)
			if err != nil || index > maxIndex {
				slot.Forget()
				return true
			}
			slot, earlier = itemIn(slot, index, earlier), nil
		}
	}
	a.setValue(slot)
	return true
}

func entryIn(holder *syntax.Node, key string, at syntax.Span) *syntax.Node {
	if holder.Kind != syntax.Mapping {
		holder.Kind, holder.Items, holder.Span = syntax.Mapping, nil, at
	}
	entry := holder.Entry(key)
	if entry == nil {
		entry = &syntax.Node{Kind: syntax.Null, Key: key, KeySpan: at, Span: at, Extra: &syntax.Extra{Dialect: syntax.ReadOnly{}}}
		holder.Add(entry)
	}
	return entry
}

// itemIn returns an item of a list, which goes on from the one in the earlier layers.
func itemIn(list *syntax.Node, index int, earlier *syntax.Node) *syntax.Node {
	if list.Kind != syntax.List {
		list.Kind, list.Items = syntax.List, nil
		for _, item := range earlier.Elements() {
			list.Add(item.Clone())
		}
	}
	for len(list.Items) <= index {
		// An item that is skipped may come from values that cannot be read.
		list.Add(&syntax.Node{Span: list.Span})
	}
	return list.Items[index]
}

func (a Assignment) setValue(slot *syntax.Node) {
	value := a.Value
	if value == nil {
		value = &syntax.Node{Kind: syntax.String}
	}
	slot.Kind, slot.Text, slot.Items = syntax.Unknown, value.Text, nil
	slot.Style, slot.Flags = value.Style, value.Flags&syntax.Sensitive
	if value.Span.Source != nil {
		slot.Span = value.Span
	}
	_, notWhole := strconv.ParseInt(value.Text, 10, 64)
	switch word := strings.ToLower(value.Text); {
	case value.Kind == syntax.List:
		slot.Kind = syntax.List
		for _, item := range value.Items {
			slot.Add(&syntax.Node{})
			Assignment{Value: item, AsString: a.AsString}.setValue(slot.Items[len(slot.Items)-1])
		}
	// Tools differ in what they escape.
	case !value.Scalar() || strings.ContainsAny(value.Text, `,\`) || strings.HasPrefix(value.Text, "{"):
	case a.AsString:
		slot.Kind = syntax.String
	case word == "true" || word == "false":
		slot.Kind, slot.Text = syntax.Bool, word
	case word == "null":
		slot.Kind = syntax.Null
	case notWhole == nil && (word == "0" || word[0] != '0'):
		slot.Kind = syntax.Int
	default:
		slot.Kind = syntax.String
	}
}
