package cluster

import (
	"slices"
	"strconv"
	"strings"

	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// draft is a value to be sent. It remembers where it is written, and what in it is a guess.
// Its methods accept nil, for a value that is absent.
type draft struct {
	// node is nil for a value that we or the server made up.
	node   *syntax.Node
	typ    *schema.Type
	parent *draft
	key    string
	// kind is Mapping, List, or for any scalar String.
	kind  syntax.Kind
	value any
	items []*draft
	// open means that the real collection may hold more.
	open bool
	// guessed means that the real value is unknown. The first of standIns is sent; with none, nothing is.
	guessed  bool
	standIns []any
}

// newDraft converts a tree, with stand-ins for what is unknown.
func newDraft(node *syntax.Node, t *schema.Type, resolve func(*syntax.Node) (string, bool)) *draft {
	d := &draft{node: node, typ: t, key: node.Key, kind: syntax.String, open: node.Is(syntax.Open)}
	switch node.Kind {
	case syntax.Mapping, syntax.List:
		d.kind = node.Kind
		for _, item := range node.Items {
			d.addNode(item, resolve)
		}
	case syntax.Unknown, syntax.Choice:
		d.guessed = true
		if resolve != nil {
			if name, ok := resolve(node); ok {
				d.value, d.guessed = name, false
			}
		}
	default:
		// A value that has been reported is sent as it is written.
		written := syntax.Node{Kind: node.Kind, Text: node.Text}
		d.value = written.Value()
	}
	return d
}

func (d *draft) addNode(node *syntax.Node, resolve func(*syntax.Node) (string, bool)) {
	if d.kind == syntax.Mapping && node.Kind == syntax.Null {
		return
	}
	child := newDraft(node, d.childType(node.Key), resolve)
	if d.kind == syntax.List && child.guessed {
		d.open = true
		if child.typ == nil || child.typ.Shape != schema.String {
			return
		}
	}
	d.add(child)
	if child.guessed {
		child.standIns = standInsFor(child)
	}
}

func (d *draft) childType(key string) *schema.Type {
	if d.kind == syntax.List && d.typ != nil {
		return d.typ.Elem
	}
	return d.typ.Child(key)
}

func (d *draft) add(child *draft) {
	child.parent, d.items = d, append(d.items, child)
}

// madeUp converts decoded JSON that is written nowhere.
func madeUp(value any, t *schema.Type) *draft { return (*draft)(nil).updated(value, t) }

// updated returns the draft of a value that the server made of d. What d knows of its source is kept.
func (d *draft) updated(value any, t *schema.Type) *draft {
	next := &draft{typ: t, kind: syntax.String}
	if d != nil {
		next.node, next.open, next.guessed = d.node, d.open, d.guessed
	}
	switch value := value.(type) {
	case map[string]any:
		next.kind = syntax.Mapping
		for _, key := range sortedKeys(value) {
			next.put(key, d.get(key).updated(value[key], t.Child(key)))
		}
		for _, entry := range d.children() {
			if _, kept := value[entry.key]; !kept && !entry.certain() {
				next.put(entry.key, &draft{node: entry.node, kind: syntax.String, guessed: true})
			}
		}
	case []any:
		next.kind = syntax.List
		for i, sent := range d.counterparts(value) {
			next.add(sent.updated(value[i], next.childType("")))
		}
	default:
		next.value = value
	}
	if next.guessed {
		next.standIns = []any{value}
	}
	return next
}

func (d *draft) children() []*draft {
	if d == nil {
		return nil
	}
	return d.items
}

// get follows keys through mappings.
func (d *draft) get(keys ...string) *draft {
	for _, key := range keys {
		i := slices.IndexFunc(d.children(), func(entry *draft) bool { return entry.key == key })
		if i < 0 || d.kind != syntax.Mapping {
			return nil
		}
		d = d.items[i]
	}
	return d
}

// nearest follows keys as far as they lead.
func (d *draft) nearest(keys ...string) *draft {
	for _, key := range keys {
		if d.get(key) == nil {
			break
		}
		d = d.get(key)
	}
	return d
}

// knows reports whether all that is, or is not, under keys is certain.
func (d *draft) knows(keys ...string) bool {
	if found := d.get(keys...); found != nil {
		return found.certain()
	}
	above := d.nearest(keys...)
	return above == nil || !above.guessed && !above.open
}

// certain reports whether nothing at or below d is a guess.
func (d *draft) certain() bool {
	return d == nil || !d.guessed && !d.open && !slices.ContainsFunc(d.items, func(item *draft) bool { return !item.certain() })
}

// text returns a string that is no guess, or "".
func (d *draft) text() string {
	if d == nil || d.guessed {
		return ""
	}
	return text(d.value)
}

func (d *draft) omitted() bool { return d == nil || d.guessed && len(d.standIns) == 0 }

// put sets an entry of a mapping.
func (d *draft) put(key string, child *draft) {
	d.remove(key)
	child.key = key
	d.add(child)
}

// set gives an entry a value, and keeps its place in the source.
func (d *draft) set(key string, value any) {
	child := madeUp(value, d.typ.Child(key))
	if old := d.get(key); old != nil {
		child.node = old.node
	}
	d.put(key, child)
}

func (d *draft) remove(keys ...string) {
	d.items = slices.DeleteFunc(d.items, func(entry *draft) bool { return slices.Contains(keys, entry.key) })
}

// ensure returns the collection under key. An unknown one becomes empty and open.
func (d *draft) ensure(key string, kind syntax.Kind) *draft {
	child := d.get(key)
	if child == nil {
		child = &draft{kind: kind, typ: d.typ.Child(key), open: d.open}
		d.put(key, child)
	} else if child.guessed {
		child.kind, child.guessed, child.open = kind, false, true
	}
	return child
}

// body returns the value as encoding/json takes it.
func (d *draft) body() any {
	switch {
	case d.omitted():
		return nil
	case d.guessed:
		return d.standIns[0]
	case d.kind == syntax.Mapping:
		mapping := make(map[string]any, len(d.items))
		for _, entry := range d.items {
			if !entry.omitted() {
				mapping[entry.key] = entry.body()
			}
		}
		return mapping
	case d.kind == syntax.List:
		list := make([]any, 0, len(d.items))
		for _, item := range d.sentItems() {
			list = append(list, item.body())
		}
		return list
	}
	return d.value
}

func (d *draft) sentItems() []*draft {
	return slices.DeleteFunc(slices.Clone(d.children()), (*draft).omitted)
}

// find follows a path in the server's spelling, such as spec.ports[0].name or data[a.b], as far as it leads.
func (d *draft) find(path string) (found *draft, exact bool) {
	for path = strings.TrimPrefix(path, "."); path != ""; path = strings.TrimPrefix(path, ".") {
		var next *draft
		if inner, rest, closed := strings.Cut(path, "]"); path[0] == '[' && closed {
			next, path = d.get(inner[1:]), rest
			if i, err := strconv.Atoi(inner[1:]); err == nil && d.kind == syntax.List && i >= 0 && i < len(d.sentItems()) {
				next = d.sentItems()[i]
			}
		} else if next = d.entryAtStartOf(path); next != nil {
			path = path[len(next.key):]
		}
		if next == nil {
			return d, false
		}
		d = next
	}
	return d, true
}

// entryAtStartOf prefers the longest key, since keys may hold dots.
func (d *draft) entryAtStartOf(path string) (longest *draft) {
	for _, entry := range d.items {
		rest, found := strings.CutPrefix(path, entry.key)
		if found && entry.key != "" && (rest == "" || rest[0] == '.' || rest[0] == '[') &&
			(longest == nil || len(entry.key) > len(longest.key)) {
			longest = entry
		}
	}
	return longest
}

func (d *draft) visit(visit func(*draft)) {
	visit(d)
	for _, item := range d.items {
		item.visit(visit)
	}
}

// written returns the nearest node at or above d that stands in the source, or nil.
func (d *draft) written() *syntax.Node {
	for ; d != nil; d = d.parent {
		if d.node != nil && d.node.Span.Source != nil {
			return d.node
		}
	}
	return nil
}

// counterparts returns, for each item of a list from the server, the item of d that it came from, or nil.
func (d *draft) counterparts(got []any) []*draft {
	matched, sent := make([]*draft, len(got)), d.sentItems()
	if d == nil || d.kind != syntax.List {
		return matched
	}
	left := slices.Clone(sent)
	pair := func(fits func(item *draft, i int) bool) {
		for i := range got {
			if matched[i] != nil {
				continue
			}
			if j := slices.IndexFunc(left, func(item *draft) bool { return fits(item, i) }); j >= 0 {
				matched[i] = left[j]
				left = slices.Delete(left, j, j+1)
			}
		}
	}
	pair(func(item *draft, i int) bool { return item.within(got[i]) })
	key := "name"
	if d.typ != nil && d.typ.MergeKey != "" {
		key = d.typ.MergeKey
	}
	pair(func(item *draft, i int) bool {
		return !item.get(key).omitted() && item.get(key).within(dig(got[i], key))
	})
	pair(func(item *draft, i int) bool { return len(sent) == len(got) && sent[i] == item && item.get(key) == nil })
	return matched
}

// within reports whether all that d sends is in a value from the server, which may have added defaults.
func (d *draft) within(got any) bool {
	switch {
	case d.omitted():
		return true
	case d.kind == syntax.Mapping:
		return !slices.ContainsFunc(d.items, func(entry *draft) bool { return !entry.within(dig(got, entry.key)) })
	case d.kind == syntax.List:
		sent := d.sentItems()
		return slices.EqualFunc(sent, items(got), (*draft).within)
	}
	return isZero(d.body()) && got == nil || sameScalar(d.body(), got, d.typ)
}
