package gotemplate

import (
	"slices"
	"unsafe"

	"pulumi-k8s-lsp/internal/syntax"
)

// A template prints the same for as long as what it reads stays the same. So the evaluator logs each read of
// the mappings that all templates share. That lets it run a named template once for each dot, and lets a
// rendering with other values skip the files that read none of them.

// read numbers one thing that can be read: an entry of a shared mapping, or all of its entries.
type read int32

// sharedMapping is a part of the values or of a context. A list counts as one value, read whole with its key.
type sharedMapping struct {
	whole read
	keys  map[string]read
}

// reads is the log of one evaluator.
type reads struct {
	shared map[unsafe.Pointer]*sharedMapping
	// byNode has those of the values, by the node that each was made from.
	byNode map[*syntax.Node]*sharedMapping
	count  read
	// log has the reads of the present file.
	log []read
	// printed holds what named templates gave, since a shared mapping last changed.
	printed map[call]printout
	// mutated means that a template has changed a shared mapping.
	mutated bool
	// impure counts the events that keep a named template's text from being used again.
	impure int
}

type call struct {
	definition *Definition
	dot        *sharedMapping
}

type printout struct {
	Text
	reads []read
}

// templateKey is the one entry of a context that differs from file to file.
const templateKey = "Template"

// Share declares the values and the context that every template will get. Call it before Run.
func (e *Evaluator) Share(values Value, context map[string]any) {
	e.prepare()
	e.share(values.Data, values.Nodes[0])
	e.share(context, nil)
}

// share adds the mappings in some data. Its node may be nil.
func (r *reads) share(data any, node *syntax.Node) {
	switch data := data.(type) {
	case []any:
		for _, item := range data {
			r.share(item, nil)
		}
	case map[string]any:
		if r.shared[addressOf(data)] != nil {
			return
		}
		added := &sharedMapping{whole: r.next()}
		r.shared[addressOf(data)] = added
		if node == nil {
			for _, item := range data {
				r.share(item, nil)
			}
			return
		}
		r.byNode[node] = added
		for _, entry := range node.Items {
			if entry.Kind.IsCollection() {
				r.share(data[entry.Key], entry)
			}
		}
	}
}

func (r *reads) next() read {
	r.count++
	return r.count - 1
}

func (r *reads) noteKey(mapping map[string]any, key string) {
	shared := r.shared[addressOf(mapping)]
	if shared == nil {
		return
	}
	id, isNumbered := shared.keys[key]
	if !isNumbered {
		if shared.keys == nil {
			shared.keys = map[string]read{}
		}
		id = r.next()
		shared.keys[key] = id
	}
	r.log = append(r.log, id)
	if key == templateKey {
		r.impure++
	}
}

// noteWhole logs a look at all the entries of a mapping, but not into them. It ignores other data.
func (r *reads) noteWhole(data any) {
	mapping, _ := data.(map[string]any)
	if shared := r.shared[addressOf(mapping)]; shared != nil {
		r.log = append(r.log, shared.whole)
		if _, isContext := mapping[templateKey]; isContext {
			r.impure++
		}
	}
}

// noteWrite logs that a mapping is given an entry with some data, or loses one.
func (r *reads) noteWrite(mapping map[string]any, data any) {
	if r.shared[addressOf(mapping)] != nil {
		r.mutated = true
		r.impure++
		clear(r.printed)
		r.share(data, nil)
	}
}

// callOnce is call, but for a dot that is shared it gives the earlier text if that still holds.
func (f *frame) callOnce(definition *Definition, dot Value) Text {
	mapping, _ := dot.Data.(map[string]any)
	key := call{definition, f.shared[addressOf(mapping)]}
	if key.dot == nil || f.redefinitions > 0 {
		return f.call(definition, dot)
	}
	if earlier, found := f.printed[key]; found {
		f.spend(len(earlier.reads)/8, len(earlier.String))
		f.log = append(f.log, earlier.reads...)
		return earlier.Text
	}
	impure, start := f.impure, len(f.log)
	text := f.call(definition, dot)
	if f.impure == impure && !f.guessed {
		f.log = f.log[:start+len(distinct(f.log[start:]))]
		f.printed[key] = printout{text, slices.Clone(f.log[start:])}
	}
	return text
}

// distinct drops the repeats from a log, in place.
func distinct(log []read) []read {
	slices.Sort(log)
	return slices.Compact(log)
}

// Changes says which of an evaluator's reads would give something else with other values.
type Changes []bool

// ChangesTo compares the values that the evaluator has shared with others. It is nil if any read may differ.
func (e *Evaluator) ChangesTo(own, other *syntax.Node) Changes {
	if isEmpty(own) != isEmpty(other) {
		return nil
	}
	changes := make(Changes, e.count)
	e.compareValues(changes, own, other)
	return changes
}

func (r *reads) compareValues(changes Changes, own, other *syntax.Node) {
	shared := r.byNode[own]
	change := func(key string) {
		changes[shared.whole] = true
		if id, wasRead := shared.keys[key]; wasRead {
			changes[id] = true
		}
	}
	rest := make(map[string]*syntax.Node, len(other.Items))
	for _, entry := range other.Items {
		rest[entry.Key] = entry
	}
	for _, before := range own.Items {
		after := rest[before.Key]
		delete(rest, before.Key)
		if after == nil || r.byNode[before] == nil || after.Kind != syntax.Mapping {
			if after == nil || !isSameValue(before, after) {
				change(before.Key)
			}
			continue
		}
		if before.Flags != after.Flags || isEmpty(before) != isEmpty(after) {
			change(before.Key)
		}
		// Where a mapping is written shows only if its key, or all of it, is printed.
		if before.KeySpan != after.KeySpan || before.Span != after.Span {
			changes[shared.whole], changes[r.byNode[before].whole] = true, true
		}
		r.compareValues(changes, before, after)
	}
	for key := range rest {
		change(key)
	}
	if own.Flags != other.Flags {
		changes[shared.whole] = true
		for key := range shared.keys {
			change(key)
		}
	}
}

func isEmpty(mapping *syntax.Node) bool {
	return !slices.ContainsFunc(mapping.Items, func(entry *syntax.Node) bool { return !isRemoved(entry) })
}

// isSameValue reports whether two nodes are copies of one.
func isSameValue(a, b *syntax.Node) bool {
	return a.Kind == b.Kind && a.Flags == b.Flags && a.Span == b.Span && a.KeySpan == b.KeySpan && a.Text == b.Text &&
		slices.EqualFunc(a.Items, b.Items, isSameValue)
}

// WouldRepeat reports whether running a file now would give the output that another evaluator had.
// Both must have the same definitions, and contexts that differ only by the changes.
func (e *Evaluator) WouldRepeat(output Output, changes Changes) bool {
	isChanged := func(id read) bool { return changes[id] }
	return output.isRepeatable && !e.mutated && !slices.ContainsFunc(output.reads, isChanged)
}
