package script

import (
	"slices"

	"pulumi-k8s-lsp/internal/syntax"
)

// Kind says what a value is.
type Kind uint8

// The kinds of value.
const (
	Unknown Kind = iota
	Undefined
	Null
	Bool
	Number
	String
	Object
	List
	// Choice is one of two Alternatives.
	Choice
	// Deferred stands for Inner, which a library delivers later.
	Deferred
	// External is the name at Path in a library that is not read.
	External
	Function
	Class
	Instance
	Module
)

// Value is what an expression gives. Objects and lists are shared between all
// that hold them, and a change only ever makes them less certain, so a tree
// built at the end of a run is true of every moment in it.
type Value struct {
	Kind Kind
	// Type is the kind that an unknown value will have, if that is certain.
	Type syntax.Kind
	// Optional marks an unknown value that may be undefined, whatever its Type.
	Optional bool
	// Open marks an object or list that may hold more than its Entries.
	Open bool
	// Keywords marks an object that was given as keyword arguments to a class.
	Keywords bool
	// Carried marks an unknown or deferred value whose Span is an argument that passed it on.
	Carried bool
	Span    syntax.Span
	Text    string
	// Path starts with the library's name, which is "" for the language's own.
	Path         []string
	Entries      []*Entry
	Alternatives []*Value
	Inner        *Value
	// From is the unknown value that this one is the member Text of, or with no Text the same as.
	From *Value
	// Sources are what a template's holes hold, or what a deferred value waits for.
	Sources []*Value
	// Tag belongs to the host.
	Tag any

	guarded   bool           // has a fallback for when it is undefined
	escaped   bool           // handed to unknown code
	argument  bool           // passed to a function that is followed
	sparse    bool           // a list of which some items may be missing or repeated, though none is unknown
	unordered bool           // a list whose items come in no certain order
	tuple     bool           // the several results of a call
	byValue   bool           // a struct that is not behind a pointer
	zero      bool           // what a variable has before anything is assigned
	counts    bool           // a number that is whole by its type
	isPath    bool           // a string that stands for a path object
	tested    bool           // code tests its type
	loose     bool           // an instance that unanalysed code makes, extends and calls
	inspected bool           // is among the machine's readers.inspected
	visiting  bool           // a function whose call is being followed, or a collection whose tree is being built
	width     uint8          // how many values a choice stands for
	reads     int            // through variables and members, beyond passing it on
	nodes     []*syntax.Node // the first few that a scalar became
	literal   *literal
	index     map[string]*Entry
	draft     *Draft
	printed   []*Printing // how unknown values came to be part of a string
	extends   *Value      // the list that this one was made from by adding items

	test     *Value            // the condition under which a choice is its first alternative
	negates  *Value            // the condition that this one is the opposite of
	operands []*Value          // the known values that an unknown one was computed from
	hides    []*Value          // the objects that an unknown value may be, or be part of
	owner    *Value            // the object that a value was last read from
	derived  map[string]*Value // an unknown's members and comparisons, so that each is one value

	closure    *closure
	class      *class
	instanceOf *Value
	importer   *File  // the first to import a module with submodules, which it knows as Text
	fields     *scope // of an instance, class or module
}

// Entry is a field of an object, an item of a list or an argument.
type Entry struct {
	Key   string
	Value *Value
	// Written is the expression that gave the value.
	KeySpan, Written syntax.Span

	item    *Expr    // the whole entry as written, if it is written in a literal
	literal *literal // the one that holds item
	merged  bool
	since   int // the serial at which an item was added to its list, or 0
}

// literal is one evaluation of an object, a list or a call's arguments.
type literal struct {
	file    *File
	expr    *Expr
	scope   *scope
	serial  int
	context *Context
	// keywords means that its keys are the names of fields or parameters.
	keywords bool
}

// Draft is the text of a template whose holes may hold anything.
type Draft struct {
	// Written has the holes as they are written; Masked has HoleMark and filler, of the same length.
	Written, Masked string
}

// HoleMark starts each hole of a draft.
const HoleMark = "$_$"

// Draft returns the text of a template with holes and several lines, or nil.
func (v *Value) Draft() *Draft { return v.draft }

// Typed returns an unknown value that will have the given kind.
func Typed(kind syntax.Kind) *Value { return &Value{Type: kind} }

// Defer returns a value that stands for inner once the sources have arrived.
func Defer(inner *Value, sources ...*Value) *Value {
	return &Value{Kind: Deferred, Inner: inner, Sources: sources}
}

// Results returns the several results of one call.
func Results(values ...*Value) *Value {
	results := &Value{Kind: List, tuple: true}
	for _, value := range values {
		results.Entries = append(results.Entries, &Entry{Value: value})
	}
	return results
}

// FirstResult returns the first of a call's several results, or else its only one.
func (v *Value) FirstResult() *Value {
	return v.across(func(each *Value) *Value {
		if each.tuple {
			return each.Entries[0].Value
		}
		return each
	})
}

// Absent reports whether the value is certainly undefined or null.
func (v *Value) Absent() bool { return v.Kind == Undefined || v.Kind == Null }

// Defined reports whether the value is certainly neither undefined nor null.
func (v *Value) Defined() bool {
	switch v.Kind {
	case Choice:
		return v.Alternatives[0].Defined() && v.Alternatives[1].Defined()
	case Unknown:
		return v.guarded || v.Identity().Type != syntax.Unknown && !v.Identity().Optional
	}
	return !v.Absent() && v.Kind != External
}

func (v *Value) scalar() bool { return v.Kind >= Undefined && v.Kind <= String }

func (v *Value) collection() bool { return (v.Kind == Object || v.Kind == List) && !v.escaped }

func (v *Value) is(kind Kind) bool { return v.Kind == kind && !v.escaped }

// mayBe reports whether a value, or one of its alternatives, is of the kind.
func (v *Value) mayBe(kind Kind) bool {
	return v.Kind == kind || v.Kind == Choice && (v.Alternatives[0].mayBe(kind) || v.Alternatives[1].mayBe(kind))
}

// stringy reports whether a value is a string, known or not.
func (v *Value) stringy() bool {
	return v.Kind == String || v.Kind == Unknown && v.Type == syntax.String
}

// exact reports whether a collection's entries are all there, and all that there is.
func (v *Value) exact() bool { return v.collection() && !v.Open && !v.sparse }

// IsIntact reports whether the value is an object or a list that no unknown code may have changed.
func (v *Value) IsIntact() bool { return v.collection() }

// Exact reports whether the value is an object whose entries are all in sight.
func (v *Value) Exact() bool { return v.Kind == Object && v.exact() }

// Identity returns the value that v merely passes on.
func (v *Value) Identity() *Value {
	for v.Kind == Unknown && v.From != nil && v.Text == "" {
		v = v.From
	}
	return v
}

// indexFrom is the size from which an object's keys are looked up in a map.
const indexFrom = 16

// Entry returns an object's entry, or nil.
func (v *Value) Entry(key string) *Entry {
	if v.Kind != Object {
		return nil
	}
	if v.index != nil {
		return v.index[key]
	}
	for _, entry := range v.Entries {
		if entry.Key == key {
			return entry
		}
	}
	return nil
}

// put adds an entry to an object, in the place of any with the same key.
func (v *Value) put(entry Entry) {
	if old := v.Entry(entry.Key); old != nil {
		*old = entry
		return
	}
	v.Entries = append(v.Entries, &entry)
	if v.index != nil {
		v.index[entry.Key] = &entry
	} else if len(v.Entries) > indexFrom {
		v.index = make(map[string]*Entry, 2*indexFrom)
		for _, each := range v.Entries {
			v.index[each.Key] = each
		}
	}
}

// Without returns a copy of an object that lacks the keys.
func (v *Value) Without(keys ...string) *Value {
	rest := &Value{Kind: Object, Open: v.Open, Span: v.Span, literal: v.literal, escaped: v.escaped, argument: v.argument}
	dropped := map[string]bool{}
	for _, key := range keys {
		dropped[key] = true
	}
	for _, entry := range v.Entries {
		if !dropped[entry.Key] {
			rest.put(*entry)
		}
	}
	return rest
}

// Set adds an entry that was written without a key. The object must be one that no code holds yet.
func (v *Value) Set(key string, entry Entry) {
	v.put(Entry{Key: key, Value: entry.Value, KeySpan: entry.Written, Written: entry.Written})
}

func undefined() *Value { return &Value{Kind: Undefined} }

func boolean(holds bool, at syntax.Span) *Value {
	if holds {
		return &Value{Kind: Bool, Text: "true", Span: at}
	}
	return &Value{Kind: Bool, Text: "false", Span: at}
}

// opaque returns an unknown value through which the given ones may still be changed.
func opaque(values ...*Value) *Value {
	return &Value{hides: slices.DeleteFunc(slices.Clone(values), func(v *Value) bool { return v == nil || v.scalar() })}
}

// maxWidth bounds how many values one choice stands for.
const maxWidth = 32

// choose returns a if test holds and b if not. The test may be nil.
func choose(test, a, b *Value) *Value {
	if a == b || a.Absent() && b.Absent() {
		return a
	}
	width := max(a.width, 1) + max(b.width, 1)
	if width > maxWidth {
		return opaque(a, b)
	}
	return &Value{Kind: Choice, Alternatives: []*Value{a, b}, test: test, width: width}
}

// Either returns a value that is one of the two.
func Either(a, b *Value) *Value { return choose(nil, a, b) }

// perhaps returns a value that is v or something unknown.
func perhaps(v *Value) *Value {
	if v.Kind == Choice && v.test == nil && v.Alternatives[1].Kind == Unknown {
		return v
	}
	return choose(nil, v, &Value{})
}

// Leaves returns the values that a choice stands for, or v itself.
func (v *Value) Leaves() []*Value {
	if v.Kind != Choice {
		return []*Value{v}
	}
	return append(v.Alternatives[0].Leaves(), v.Alternatives[1].Leaves()...)
}

// across applies f to each value that v stands for, keeping the conditions.
func (v *Value) across(f func(*Value) *Value) *Value {
	if v.Kind != Choice {
		return f(v)
	}
	return choose(v.test, v.Alternatives[0].across(f), v.Alternatives[1].across(f))
}

// reach visits the values that can be changed through v, as long as visit returns true.
func reach(v *Value, visit func(*Value) bool) {
	for pending := []*Value{v}; len(pending) > 0; {
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if next.scalar() || !visit(next) {
			continue
		}
		pending = append(append(pending, next.hides...), next.Alternatives...)
		for _, entry := range next.Entries {
			pending = append(pending, entry.Value)
		}
		if next.isStruct() {
			for _, field := range next.fields.names {
				if field.value != nil {
					pending = append(pending, field.value)
				}
			}
		}
	}
}

// escape forgets what is known of a value that unknown code may change.
func escape(v *Value) {
	reach(v, func(each *Value) bool {
		first := !each.escaped
		each.escaped = true
		// A struct's fields may have been set again since the last time.
		return each.isStruct() && !each.byValue && forgetFields(each) || first
	})
}
