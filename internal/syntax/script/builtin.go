package script

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// builtin returns the result of a function of the language or its standard
// library, or of a method of a known collection. It returns nil for any other.
func (m *Machine) builtin(call *Call) *Value {
	if call.Callee.Kind == External {
		return m.standard(call)
	}
	if call.Receiver == nil {
		return nil
	}
	switch receiver := call.Receiver; {
	case receiver.mayBe(List):
		return m.listMethod(call)
	case receiver.mayBe(Object) && m.python():
		return m.dictMethod(call)
	}
	return nil
}

func (m *Machine) standard(call *Call) *Value {
	path := call.Callee.Path
	if path[0] == "" {
		path = path[1:]
	}
	first := call.Arg(0, "").Value
	switch name := strings.Join(path, "."); name {
	case "require", "import":
		if first.Kind == String && !m.python() {
			return m.importModule(m.file, first.Text)
		}
	case "Object.freeze", "Object.seal", "Promise.resolve":
		return first
	case "typing.cast":
		return call.Arg(1, "val").Value
	case "structuredClone", "copy.deepcopy":
		return m.deepCopy(first, 0)
	case "copy.copy", "list", "tuple", "Array.from":
		return m.shallowCopy(first, call, name == "copy.copy")
	case "dict":
		if m.python() {
			return m.dict(call)
		}
	case "Object.assign":
		return m.assignAll(first, call.values(), call)
	case "Object.keys", "Object.values", "Object.entries":
		return m.listOf(first, path[1])
	case "String", "str":
		if text, known := m.text(first); known {
			return &Value{Kind: String, Text: text, Span: call.Span}
		}
		return computed(syntax.String, first)
	case "textwrap.dedent", "inspect.cleandoc":
		return dedent(first, name == "textwrap.dedent")
	case "JSON.stringify", "json.dumps", "repr":
		return computed(syntax.String, first)
	case "os.getenv", "os.environ.get":
		if fallback := call.Arg(1, "default").Value; fallback.Absent() || fallback.Kind == String {
			return &Value{Type: syntax.String, Optional: fallback.Absent()}
		}
	case "len":
		if first.exact() && first.Kind == List {
			return number(float64(len(first.Entries)), call.Span)
		}
		return computed(syntax.Int, first)
	case "Number", "parseInt", "int", "Number.parseInt":
		return computed(syntax.Int, first)
	case "Boolean", "bool":
		return m.not(m.not(first, call.Span), call.Span)
	case "enumerate":
		return m.enumerate(first, call)
	case "isinstance", "hasattr", "type", "print", "any", "all", "float", "parseFloat", "Array.isArray", "yaml.dump", "yaml.safe_dump":
		return computed(syntax.Unknown, call.values()...)
	case "sorted", "reversed", "zip", "set", "getattr", "next", "iter", "min", "max", "filter", "Object.fromEntries", "Promise.all":
		return view(call.values()...)
	}
	return nil
}

// view returns the unknown result of an operation that changes nothing, but may return parts of its operands.
func view(operands ...*Value) *Value {
	result := computed(syntax.Unknown, operands...)
	result.hides = veil(operands...).hides
	return result
}

func (m *Machine) shallowCopy(v *Value, call *Call, anyKind bool) *Value {
	switch {
	case len(call.Args.Entries) > 1:
		return nil
	case v.is(Object) && anyKind && !v.Keywords:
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

// dict follows Python's dict(…).
func (m *Machine) dict(call *Call) *Value {
	if len(call.Args.Entries) == 0 && !call.Args.Open {
		return call.Keywords
	}
	merged := m.merge(call.Span, call.Arg(0, "").Value, call.Keywords)
	merged.literal = call.Keywords.literal
	return merged
}

// assignAll follows Object.assign and dict.update.
func (m *Machine) assignAll(target *Value, sources []*Value, call *Call) *Value {
	if call.Args.Open || len(sources) == 0 {
		return nil
	}
	// A literal that is written in the call has no other holder.
	if first := call.Arg(0, ""); !m.python() && target.is(Object) && first.Written.Holds(target.Span) {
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
			for _, each := range target.leaves() {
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

func (m *Machine) enumerate(list *Value, call *Call) *Value {
	if !list.is(List) || !m.spend(len(list.Entries)) {
		return view(list)
	}
	pairs := &Value{Kind: List, Span: call.Span, Open: list.Open, hides: slices.Clip(list.hides)}
	for _, entry := range list.Entries {
		m.extend(pairs, Entry{Value: pair(Typed(syntax.Int), entry.Value)}, true)
	}
	return pairs
}

// dedent removes the common indentation. Unless exact, the result is only fit to be parsed as a draft.
func dedent(v *Value, exact bool) *Value {
	strip := func(text, guide string) string {
		indent := -1
		for line := range strings.Lines(guide) {
			if width := len(line) - len(strings.TrimLeft(line, " ")); strings.TrimSpace(line) != "" && (indent < 0 || width < indent) {
				indent = width
			}
		}
		var stripped strings.Builder
		for line := range strings.Lines(text) {
			stripped.WriteString(line[min(max(indent, 0), len(line)-len(strings.TrimLeft(line, " "))):])
		}
		return stripped.String()
	}
	result := &Value{Type: syntax.String, Span: v.Span}
	switch {
	case v.draft != nil && strings.Count(v.draft.Written, "\n") == strings.Count(v.draft.Masked, "\n"):
		result.draft = &Draft{strip(v.draft.Written, v.draft.Masked), strip(v.draft.Masked, v.draft.Masked)}
	case v.Kind == String && exact && len(v.Text) < maxText:
		result.Kind, result.Text = String, strip(v.Text, v.Text)
	}
	return result
}

func (m *Machine) listMethod(call *Call) *Value {
	list, first := call.Receiver, call.Arg(0, "").Value
	switch call.Method {
	case "push", "unshift", "append", "insert", "extend":
		for _, target := range list.leaves() {
			m.grow(target, call)
		}
		return &Value{}
	case "concat":
		joined := &Value{Kind: List, Span: call.Span, Open: call.Args.Open}
		m.spreadItems(joined, list, true)
		for _, arg := range call.Args.Entries {
			m.flattenInto(joined, *arg, true)
		}
		return joined
	case "map", "flatMap", "forEach", "filter":
		return m.iterate(call)
	case "copy":
		return m.shallowCopy(list, call, false)
	case "includes":
		return m.contains(list, first, call.Span)
	case "join":
		return computed(syntax.String, list)
	case "slice", "at", "indexOf", "index", "count", "flat", "entries", "values", "keys", "find", "some", "every", "findIndex", "toSorted":
		return view(list)
	}
	return nil
}

// grow adds a call's arguments to a list. When that happens is not kept, so none is certain.
func (m *Machine) grow(list *Value, call *Call) {
	if !list.is(List) {
		escape(list)
		escape(call.Args)
		return
	}
	list.Open = true
	switch call.Method {
	case "extend":
		m.spreadItems(list, call.Arg(0, "").Value, false)
	case "insert":
		m.extend(list, *call.Arg(1, ""), false)
	default:
		for _, arg := range call.Args.Entries {
			m.extend(list, Entry{Value: arg.Value, Written: arg.Written}, false)
		}
	}
}

// flattenInto adds the items of a list, or else the value itself.
func (m *Machine) flattenInto(list *Value, entry Entry, certain bool) {
	if entry.Value.Kind == Object || entry.Value.scalar() {
		m.extend(list, Entry{Value: entry.Value, Written: entry.Written}, certain)
	} else {
		m.spreadItems(list, entry.Value, certain)
	}
}

// iterate follows the methods that call a function on each item.
func (m *Machine) iterate(call *Call) *Value {
	function := call.Arg(0, "").Value
	if function.Kind != Function && (function.Kind != External || !slices.Equal(function.Path, []string{"", "Boolean"})) {
		return nil
	}
	results := &Value{Kind: List, Span: call.Span}
	m.each(call.Receiver, func(item, position *Value, certain bool) {
		result := item
		run := func() {
			if function.Kind == Function {
				result = m.apply(function, m.callWith(call.Span, true, item, position))
			}
		}
		if certain {
			run()
		} else {
			m.maybe(&Value{}, true, run)
		}
		switch {
		case call.Receiver.exact() && len(call.Receiver.Entries) == 0:
		case call.Method == "filter":
			if keeps, known := m.truth(result); keeps || !known {
				m.extend(results, Entry{Value: m.context.assume(result, true).see(item), Written: item.Span}, certain && known)
			}
		case call.Method == "flatMap":
			m.flattenInto(results, Entry{Value: result, Written: call.Span}, certain)
		default:
			m.extend(results, Entry{Value: result, Written: call.Span}, certain)
		}
	})
	return results
}

func (m *Machine) dictMethod(call *Call) *Value {
	dict, first := call.Receiver, call.Arg(0, "").Value
	switch call.Method {
	case "get":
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
	case "items":
		return m.listOf(dict, "entries")
	case "keys", "values":
		return m.listOf(dict, call.Method)
	case "copy":
		return m.shallowCopy(dict, call, true)
	case "update":
		return m.assignAll(dict, []*Value{first, call.Keywords}, call)
	case "pop":
		return m.remove(dict, first)
	case "setdefault":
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
	if call.Receiver == nil {
		return nil
	}
	operands := append(call.values(), call.Receiver)
	switch call.Method {
	case "map", "flatMap", "forEach", "filter":
		if call.Arg(0, "").Value.Kind == Function && !m.python() {
			// The receiver may be no list, so only the literals in the result count.
			return perhaps(m.iterate(call))
		}
	case "log", "debug", "info", "warn", "warning", "error", "includes", "has", "indexOf", "startsWith", "endsWith",
		"startswith", "endswith", "test", "match", "split", "hasOwnProperty":
		return computed(syntax.Unknown, operands...)
	case "toString":
		return computed(syntax.String, operands...)
	case "toLowerCase", "toUpperCase", "trim", "replace", "replaceAll", "substring", "slice", "join",
		"lower", "upper", "strip", "lstrip", "rstrip", "format":
		if call.Receiver.stringy() {
			result := computed(syntax.String, operands...)
			if call.Method == "trim" || strings.HasSuffix(call.Method, "strip") {
				result.draft, result.Span = call.Receiver.draft, call.Receiver.Span
			}
			return result
		}
		return view(operands...)
	case "get":
		if fallback := call.Arg(1, "").Value; m.python() && fallback.collection() {
			return Either(view(call.Receiver), fallback)
		}
		return view(operands...)
	case "items", "keys", "values", "entries", "copy", "find", "concat":
		return view(operands...)
	}
	return nil
}
