package gotemplate

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// Value is what an expression gives, with where it comes from.
type Value struct {
	// Data has the types that Helm would give it, so that its functions behave alike.
	Data any
	// Nodes are the places in values files that it may have been read from, the likeliest first.
	Nodes []*syntax.Node
	// pieces are those of a string that was put together.
	pieces []Piece
	// isNilField marks a nil that comes straight from a mapping or list. Go's templates refuse to look into only such a nil.
	isNilField bool
	// fromCluster marks what lookup gave, or a field of that.
	fromCluster bool
	// lacking says which mapping of values had no such key.
	lacking *Lack
}

// Lack is a key that a mapping of values does not have.
type Lack struct {
	In  *syntax.Node
	Key string
	// Others is the mapping, if it is one that Helm or a template has made.
	Others map[string]any
	// At is the name in the template.
	At syntax.Span
}

// isLeftToUser reports whether the key is one that the values could have, and no typo of one that they do have.
func (l *Lack) isLeftToUser() bool {
	if l == nil || l.In == nil || l.At.Source == nil {
		return false
	}
	const maxCompared = 200
	return !slices.ContainsFunc(l.In.Items[:min(len(l.In.Items), maxCompared)], func(entry *syntax.Node) bool {
		return entry.Key != l.Key && rules.Distance(strings.ToLower(entry.Key), strings.ToLower(l.Key), 1) <= 1
	})
}

// Object is a value with methods, or with fields that are computed when they are asked for.
type Object interface {
	// Member returns false if there is none of that name.
	Member(name string, arguments []any) (any, bool)
}

// ValueOf returns the data of a tree, as Helm reads YAML: every number is a float.
// An entry that is a null and marked as merged has been removed, but still says that its key is meant to be set.
func ValueOf(node *syntax.Node) Value { return Value{Data: dataOf(node), Nodes: []*syntax.Node{node}} }

func dataOf(node *syntax.Node) any {
	switch node.Kind {
	case syntax.Mapping:
		entries := make(map[string]any, len(node.Items))
		for _, entry := range node.Items {
			if !isRemoved(entry) {
				entries[entry.Key] = dataOf(entry)
			}
		}
		return entries
	case syntax.List:
		items := make([]any, len(node.Items))
		for i, item := range node.Items {
			items[i] = dataOf(item)
		}
		return items
	case syntax.Int, syntax.Float:
		number, _ := node.Number()
		return number
	case syntax.Unknown, syntax.Choice:
		return Opaque
	}
	return node.Value()
}

func isRemoved(entry *syntax.Node) bool { return entry.Kind == syntax.Null && entry.Is(syntax.Merged) }

func textValue(t Text) Value { return Value{Data: t.String, pieces: t.Pieces} }

// node returns the place that a value is certainly written at, or nil.
func (v Value) node() *syntax.Node {
	for _, node := range v.Nodes {
		switch data := v.Data.(type) {
		case map[string]any:
			if node.Kind == syntax.Mapping {
				return node
			}
		case []any:
			if node.Kind == syntax.List {
				return node
			}
		case int, int64:
			if node.Kind == syntax.Int && node.Text == fmt.Sprint(data) {
				return node
			}
		case string, float64, bool, nil:
			if !node.Kind.IsCollection() && dataOf(node) == data {
				return node
			}
		}
	}
	return nil
}

// isOpen reports whether a mapping may have further entries, from values that cannot be read.
func (v Value) isOpen() bool { return len(v.Nodes) > 0 && v.Nodes[0].Is(syntax.Open) }

// traced returns a string that stands for the value, with the value's origins.
func (v Value) traced(text string) Text {
	if own, isText := v.Data.(string); isText && v.pieces != nil && own == text {
		return Text{text, v.pieces}
	}
	node := v.node()
	if node == nil && v.Data == nil && v.lacking.isLeftToUser() {
		return Text{text, []Piece{{End: len(text), At: v.lacking.At, Blank: true}}}
	}
	if node == nil || node.Span.Source == nil {
		return Text{String: text}
	}
	isBlank := node.Kind == syntax.Null || node.Equals("")
	return Text{text, []Piece{{End: len(text), At: node.Mention(), Node: node, Blank: isBlank}}}
}

// origins remembers what templates have put into mappings and lists of their own, by the address of each.
type origins struct {
	entries map[unsafe.Pointer]map[string]Value
	items   map[*any][]Value
	// places indexes the long mappings of the values.
	places map[*syntax.Node]map[string]int
	reads
}

func addressOf(mapping map[string]any) unsafe.Pointer {
	return reflect.ValueOf(mapping).UnsafePointer()
}

func (o *origins) set(mapping map[string]any, key string, value Value) {
	o.noteWrite(mapping, value.Data)
	mapping[key] = value.Data
	address := addressOf(mapping)
	if value.Nodes == nil && value.pieces == nil {
		delete(o.entries[address], key)
		return
	}
	if o.entries[address] == nil {
		o.entries[address] = map[string]Value{}
	}
	o.entries[address][key] = value
}

// entry returns that of a mapping, which is the data of parent.
func (o *origins) entry(parent Value, mapping map[string]any, key string) Value {
	o.noteKey(mapping, key)
	data, isSet := mapping[key]
	if !isSet && parent.isOpen() {
		return Value{Data: Opaque}
	}
	child := Value{Data: data, fromCluster: parent.fromCluster}
	if put, found := o.entries[addressOf(mapping)][key]; found {
		child.Nodes = put.Nodes
		if text, isText := child.Data.(string); isText && put.Data == any(text) {
			child.pieces = put.pieces
		}
		return child
	}
	for _, node := range parent.Nodes {
		if node.Kind != syntax.Mapping {
			continue
		}
		switch i := o.placeOf(node, key); {
		case i < 0:
		case child.Nodes == nil:
			// This spares nearly every field an allocation.
			child.Nodes = node.Items[i : i+1 : i+1]
		default:
			child.Nodes = append(child.Nodes, node.Items[i])
		}
	}
	return child
}

// placeOf returns the position of a key among a mapping's entries, or -1.
func (o *origins) placeOf(mapping *syntax.Node, key string) int {
	const maxScanned = 128
	if len(mapping.Items) <= maxScanned {
		return slices.IndexFunc(mapping.Items, func(entry *syntax.Node) bool { return entry.Key == key })
	}
	if o.places[mapping] == nil {
		o.places[mapping] = mapping.Places()
	}
	if i, found := o.places[mapping][key]; found {
		return i
	}
	return -1
}

// item returns that of a list, which is the data of parent.
func (o *origins) item(parent Value, list []any, i int) Value {
	if put := o.items[&list[0]]; len(put) == len(list) {
		return Value{Data: list[i], Nodes: put[i].Nodes, pieces: put[i].pieces}
	}
	child := Value{Data: list[i]}
	for _, node := range parent.Nodes {
		if node.Kind == syntax.List && len(node.Items) == len(list) {
			child.Nodes = append(child.Nodes, node.Items[i])
		}
	}
	return child
}

func (o *origins) newList(items []Value) Value {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = item.Data
	}
	if len(list) > 0 {
		o.items[&list[0]] = slices.Clone(items)
	}
	return Value{Data: list}
}

// NewMapping returns a mapping whose entries keep their origins.
func (e *Evaluator) NewMapping(entries map[string]Value) map[string]any {
	e.prepare()
	mapping := make(map[string]any, len(entries))
	for key, value := range entries {
		e.set(mapping, key, value)
	}
	return mapping
}

func (e *Evaluator) prepare() {
	if e.entries != nil {
		return
	}
	e.entries, e.items, e.parsed = map[unsafe.Pointer]map[string]Value{}, map[*any][]Value{}, map[string]Parsed{}
	e.shared, e.byNode = map[unsafe.Pointer]*sharedMapping{}, map[*syntax.Node]*sharedMapping{}
	e.printed, e.places = map[call]printout{}, map[*syntax.Node]map[string]int{}
}
