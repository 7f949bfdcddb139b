package script

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// builtin returns the result of a function of the language or its standard
// library, or of a method of a known collection. It returns nil for any other.
func (m *Machine) builtin(call *Call) *Value {
	switch receiver := call.Receiver; {
	case call.Callee.Kind == External:
		call.operation = m.operationOf(call.Callee)
		return m.standard(call)
	case receiver == nil:
	case receiver.mayBe(List):
		return m.listMethod(call)
	case receiver.mayBe(Object) && m.language().Dictionaries:
		return m.dictMethod(call)
	}
	return nil
}

// operationOf returns what a value, which may be nil, does if it is one of the language's functions.
func (m *Machine) operationOf(function *Value) Operation {
	if function == nil || function.Kind != External {
		return 0
	}
	path, functions := function.Path, m.language().Functions
	if path[0] == "" {
		path = path[1:]
	}
	if operation := functions[strings.Join(path, ".")]; operation != 0 || len(path) < 2 {
		return operation
	}
	// A name such as "strings.*" stands for the rest of a library.
	return functions[path[0]+".*"]
}

func (m *Machine) standard(call *Call) *Value {
	first, second := call.Arg(0, "").Value, call.Arg(1, "").Value
	switch operation := call.operation; operation {
	case Inspect:
		return computed(syntax.Unknown, call.values()...)
	case View:
		return view(call.values()...)
	case TestType:
		call.MarkTested()
		return computed(syntax.Unknown, call.values()...)
	case Same:
		return first
	case Second:
		return call.Arg(1, "val").Value
	case Require:
		if first.Kind == String {
			return m.importModule(m.file, first.Text)
		}
	case Getenv:
		if fallback := call.Arg(1, "default").Value; fallback.Absent() || fallback.Kind == String {
			return &Value{Type: syntax.String, Optional: fallback.Absent()}
		}
	case FieldOptions:
		return m.fieldDefault(call)

	case ToString:
		return m.toString(*call.Arg(0, ""), call)
	case ToInt:
		if first.Kind == Number && !strings.ContainsAny(first.Text, ".e") {
			return first
		}
		return computed(syntax.Int, first)
	case ToBool:
		return m.not(m.not(first, call.Span), call.Span)
	case ToJSON:
		return m.notePrinting(computed(syntax.String, first), Serialized, call.expr, []Entry{*call.Arg(0, "")})
	case MakeText:
		return computed(syntax.String, call.values()...)
	case Dedent, CleanDoc:
		return dedent(first, operation == Dedent)
	case Printf:
		return m.notePrinting(call.Printf(), Formatted, call.expr, entriesOf(call.Args))
	case JoinPath, JoinPathAsIs, FolderOf, AbsolutePath, PathObject:
		if !call.Args.Open {
			return joinPath(operation, call.values(), call.Span)
		}

	case Length:
		return length(first, call)
	case Copy, ToList:
		return m.shallowCopy(first, call)
	case DeepCopy:
		return m.deepCopy(first, 0)
	case Dict:
		return m.dict(call)
	case Assign:
		return m.assignAll(first, call.values(), call)
	case Pop:
		return m.remove(first, second)
	case Includes:
		return m.contains(first, second, call.Span)
	case KeysOf, ValuesOf, EntriesOf:
		return m.listOf(first, operation)
	case Enumerate:
		return m.enumerate(first, call.Arg(1, "start").Value, call)
	case Pairs:
		return m.pairs(first, call)
	case Range:
		if len(call.Args.Entries) == 1 {
			return m.countUp(second, first, call)
		} else if len(call.Args.Entries) == 2 {
			return m.countUp(first, second, call)
		}
	case Appended:
		if call.settled > 0 {
			more := &Value{Kind: List, Entries: call.Args.Entries[1:], Open: len(call.Args.hides) > 0 || call.expr.is(Partial), sparse: call.Args.sparse, hides: call.Args.hides}
			return m.appended(first, more, call.Span)
		}
	case Concat:
		if call.settled > 0 {
			return m.concat(first, call.Args.Entries[1:], call)
		}
	}
	return nil
}

func (m *Machine) toString(given Entry, call *Call) *Value {
	if text, known := m.text(given.Value); known {
		if given.Value.Kind == String && !given.Value.isPath {
			return given.Value
		}
		return &Value{Kind: String, Text: text, Span: call.Span}
	}
	return m.notePrinting(computed(syntax.String, given.Value), Converted, call.expr, []Entry{given})
}

func length(of *Value, call *Call) *Value {
	isCertain := of.exact() && (of.Kind == List || !slices.ContainsFunc(of.Entries, func(e *Entry) bool { return e.Value.Kind == Choice }))
	if isCertain || of.Kind == Null {
		return count(len(of.Entries), call.Span)
	}
	return computed(syntax.Int, of)
}

// view returns the unknown result of an operation that changes nothing, but may return parts of its operands.
func view(operands ...*Value) *Value {
	result := computed(syntax.Unknown, operands...)
	result.hides = opaque(operands...).hides
	return result
}

func (m *Machine) shallowCopy(v *Value, call *Call) *Value {
	switch {
	case len(call.Args.Entries) > 1:
		return nil
	case v.is(Object) && call.operation == Copy && !v.Keywords:
		copied := m.merge(v.Span, v)
		copied.literal = v.literal
		return copied
	case v.is(List):
		copied := &Value{Kind: List, Span: v.Span}
		m.spreadItems(copied, v, true)
		return copied
	}
	return view(v)
}

// dict makes a mapping of another, if any, and of keywords.
func (m *Machine) dict(call *Call) *Value {
	if len(call.Args.Entries) == 0 && !call.Args.Open {
		return call.Keywords
	}
	merged := m.merge(call.Span, call.Arg(0, "").Value, call.Keywords)
	merged.literal = call.Keywords.literal
	return merged
}

// assignAll copies the entries of the sources into a mapping.
func (m *Machine) assignAll(target *Value, sources []*Value, call *Call) *Value {
	if call.Args.Open || len(sources) == 0 {
		return nil
	}
	// A literal that is written in the call has no other holder.
	if target == sources[0] && target.is(Object) && call.Arg(0, "").Written.Holds(target.Span) {
		return m.merge(call.Span, sources...)
	}
	for _, source := range sources {
		if source == target {
			continue
		}
		flat := m.flatten(source)
		if flat.scalar() {
			continue
		}
		if !flat.exact() || !m.spend(len(flat.Entries)) {
			for _, each := range target.Leaves() {
				if each.Open = true; each.is(Object) {
					each.hides = append(each.hides, flat)
					m.doubt(each, perhaps)
				} else {
					escape(each)
				}
			}
			continue
		}
		for _, entry := range flat.Entries {
			m.store(target, &Value{Kind: String, Text: entry.Key}, *entry)
		}
	}
	return target
}

func (m *Machine) dictMethod(call *Call) *Value {
	dict, first := call.Receiver, call.Arg(0, "").Value
	switch call.operation {
	case Get:
		fallback := call.Arg(1, "").Value
		if fallback.Kind == Undefined {
			fallback = &Value{Kind: Null, Span: call.Span}
		}
		return m.index(dict, first).across(func(v *Value) *Value {
			switch {
			case v.Kind == Undefined:
				return fallback
			case v.Kind == Unknown && !fallback.Absent() && (!dict.exact() || first.Kind != String):
				return Either(v, fallback)
			}
			return v
		})
	case KeysOf, ValuesOf, EntriesOf:
		return m.listOf(dict, call.operation)
	case Copy:
		return m.shallowCopy(dict, call)
	case Assign:
		return m.assignAll(dict, []*Value{first, call.Keywords}, call)
	case Pop:
		return m.remove(dict, first)
	case SetDefault:
		given := *call.Arg(1, "")
		given.KeySpan = call.Arg(0, "").Written
		old := m.index(dict, first)
		if old.Kind != Unknown && old.Kind != Choice && old.Kind != Undefined {
			return old
		}
		m.store(dict, first, given)
		return Either(given.Value, old)
	}
	return nil
}

// knownMethod returns the result of a method that means the same on any
// receiver, once the host has declined the call.
func (m *Machine) knownMethod(call *Call) *Value {
	receiver := call.Receiver
	if receiver == nil {
		return nil
	}
	operands := append(call.values(), receiver)
	switch operation := m.language().Methods[call.Method]; operation {
	case Map, FlatMap, ForEach, Filter:
		if call.operation = operation; call.Arg(0, "").Value.Kind == Function {
			// The receiver may be no list, so only the literals in the result count.
			return perhaps(m.iterate(call))
		}
	case Inspect, Includes:
		return computed(syntax.Unknown, operands...)
	case ToString:
		return m.toString(Entry{Value: receiver, Written: call.CalleeSpan}, call)
	case EditText, Trim, Join, FormatBraces:
		if !receiver.stringy() {
			return view(operands...)
		}
		result := computed(syntax.String, operands...)
		switch operation {
		case Trim:
			result.draft, result.Span = receiver.draft, receiver.Span
		case FormatBraces:
			m.notePrinting(result, Formatted, call.expr, entriesOf(call.Args, call.Keywords))
		}
		return result
	case JoinPath, AbsolutePath:
		if receiver.isPath && !call.Args.Open {
			joined := joinPath(operation, append([]*Value{receiver}, call.values()...), call.Span)
			joined.isPath = joined.Kind == String
			return joined
		}
	case Get:
		if fallback := call.Arg(1, "").Value; m.language().Dictionaries && fallback.collection() {
			return Either(view(receiver), fallback)
		}
		return view(operands...)
	case View, KeysOf, ValuesOf, EntriesOf, Copy, Concat:
		return view(operands...)
	}
	return nil
}
