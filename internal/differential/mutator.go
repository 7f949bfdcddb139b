package differential

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/schema"
)

// Mutator breaks or varies seeds.
type Mutator struct {
	// choices holds each seed several times, so that larger ones are taken more often.
	choices []*Mutant
	// examples holds the values that any seed has in a role or for a named type.
	examples map[string][]any
}

// placesPerChoice is how many of a seed's values earn it another chance of being taken.
const placesPerChoice = 12

// NewMutator mutates the seeds of the named kinds, or with none named, all.
// The other seeds still lend it values.
func NewMutator(seeds []Mutant, kinds []string) (*Mutator, error) {
	m := &Mutator{examples: map[string][]any{}}
	for _, kind := range kinds {
		if !slices.ContainsFunc(seeds, func(seed Mutant) bool { return seed.Kind.Kind == kind }) {
			return nil, fmt.Errorf("no seed of kind %q in this release", kind)
		}
	}
	for i, seed := range seeds {
		values := written(places(seed.Object, seed.Kind.Type()))
		for _, at := range values {
			m.examples[at.role] = append(m.examples[at.role], at.value)
			if at.typ.Name != "" {
				m.examples[at.typ.Name] = append(m.examples[at.typ.Name], at.value)
			}
		}
		if len(kinds) == 0 || slices.Contains(kinds, seed.Kind.Kind) {
			m.choices = append(m.choices, slices.Repeat([]*Mutant{&seeds[i]}, 1+len(values)/placesPerChoice)...)
		}
	}
	return m, nil
}

// Mutate returns a seed with one change, or now and then with two or three.
func (m *Mutator) Mutate(random *rand.Rand) Mutant {
	d := &dice{random, m.examples, nil}
	mutant := *pick(d, m.choices)
	mutant.Object = clone(mutant.Object).(map[string]any)
	near := ""
	for range pick(d, []int{1, 1, 1, 1, 1, 1, 2, 2, 2, 3}) {
		d.places = places(mutant.Object, mutant.Kind.Type())
		at := d.place(near)
		mutant.Changes = append(mutant.Changes, at.path+": "+d.change(at))
		// Rules that relate two fields need a second change beside the first.
		near = at.path[:strings.LastIndex(at.path, ".")]
	}
	return mutant
}

// dice makes the choices for one mutant.
type dice struct {
	*rand.Rand
	examples map[string][]any
	places   []place
}

func pick[T any](d *dice, among []T) T { return among[d.IntN(len(among))] }

func (d *dice) oneIn(n int) bool { return d.IntN(n) == 0 }

// place prefers written places, those under the path near, and those that differ from kind to kind.
func (d *dice) place(near string) place {
	wantWritten := !d.oneIn(3)
	for range 200 {
		at := pick(d, d.places)
		common := strings.HasPrefix(at.path, ".metadata") || strings.HasPrefix(at.path, ".status")
		if at.written == wantWritten && strings.HasPrefix(at.path, near) && (!common || d.oneIn(6)) {
			return at
		}
	}
	return pick(d, d.places)
}

// change alters one place, and says how.
func (d *dice) change(at place) string {
	var value any
	switch roll := d.IntN(100); {
	case !at.written:
		value = d.value(at.role, at.typ, 0)
	case roll < 14:
		at.drop()
		return "dropped"
	case roll < 19:
		value = nil
	case roll < 29:
		value = zero(at.typ)
	case roll < 31:
		value = pick(d, []any{"text", 7, 1.5, true, []any{"text"}, map[string]any{"key": "text"}})
	case roll < 42:
		value = d.value(at.role, at.typ, 0)
	default:
		value = d.vary(at)
	}
	at.set(value)
	text, _ := json.Marshal(value)
	return abridge(string(text), 120)
}

func (d *dice) vary(at place) any {
	switch value := at.value.(type) {
	case []any:
		if at.typ.Shape == schema.List && len(value) > 0 {
			return d.varyList(at, value)
		}
	case map[string]any:
		if at.typ.Shape == schema.Map && len(value) > 0 {
			return d.varyMap(at, value)
		}
		return d.varyObject(at, value)
	case string:
		switch {
		case d.oneIn(5):
			return d.borrowed()
		case d.oneIn(2):
			return d.misspell(value)
		}
	case int64:
		if d.oneIn(4) {
			return pick(d, []int64{value - 1, value + 1, -value, value * 10})
		}
	case bool:
		return !value
	}
	return d.scalar(at.typ)
}

func (d *dice) varyList(at place, items []any) any {
	switch d.IntN(10) {
	case 0, 1, 2:
		return append(items, clone(pick(d, items)))
	case 3:
		slices.Reverse(items)
		return items
	case 4:
		model := pick(d, items)
		for size := pick(d, sizes); len(items) < size; {
			items = append(items, numbered(model, len(items)))
		}
		return items
	}
	return slices.Insert(items, d.IntN(len(items)+1), d.value(at.role+"[]", at.typ.Elem, 0))
}

// numbered copies a list item under another name, so that a long list need not hold duplicates.
func numbered(item any, number int) any {
	switch item := clone(item).(type) {
	case string:
		return fmt.Sprint(item, number)
	case map[string]any:
		for _, key := range []string{"name", "key"} {
			if text, ok := item[key].(string); ok {
				item[key] = fmt.Sprint(text, number)
			}
		}
		return item
	default:
		return item
	}
}

func (d *dice) varyMap(at place, entries map[string]any) any {
	key := pick(d, slices.Sorted(maps.Keys(entries)))
	value := clone(entries[key])
	if d.oneIn(2) {
		delete(entries, key)
	}
	switch d.IntN(4) {
	case 0:
		entries[d.misspell(key)] = value
	case 1:
		entries[pick(d, words)] = value
	default:
		entries[pick(d, keys)] = pick(d, []any{value, d.value(at.role+"{}", at.typ.Elem, 0)})
	}
	return entries
}

// varyObject adds a field, which often excludes one that is there, or merges in another example.
func (d *dice) varyObject(at place, entries map[string]any) any {
	other, isMapping := d.value(at.role, at.typ, 0).(map[string]any)
	switch {
	case len(at.typ.Fields) == 0 || d.oneIn(15):
		entries["bogus"] = "text"
	case isMapping && d.oneIn(3):
		maps.Copy(entries, other)
	default:
		field := pick(d, at.typ.Fields)
		if !slices.Contains(untouched, at.path+"."+field.Name) {
			entries[field.Name] = d.value(at.typ.Name+"."+field.Name, field.Type, 0)
		}
	}
	return entries
}

// borrowed returns another string of the same object, to make clashes and redirect references.
func (d *dice) borrowed() string {
	for range 50 {
		if text, ok := pick(d, d.places).value.(string); ok {
			return text
		}
	}
	return "other"
}
