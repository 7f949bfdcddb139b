package gotemplate

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strings"
	"text/template/parse"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// The limits of all that one Evaluator runs.
const (
	maxSteps = 5_000_000
	// maxBytes counts every string that is made, not only the output.
	maxBytes = 128 << 20
	maxDepth = 2_000
)

// Evaluator runs the templates of one release. It is not safe for concurrent use.
type Evaluator struct {
	Definitions Parsed
	// MayLackDefinitions means that a name which is not among them may be defined in a file that was not read.
	MayLackDefinitions bool
	// IsVaried means that other renderings will ask whether they would repeat this one's outputs.
	IsVaried bool
	// Printed, if set, is told of what each action prints.
	Printed func(action syntax.Span, text string)
	// Refusal is the message of the first required or fail that would have stopped Helm.
	Refusal string
	// RefusalIsCertain means that nothing unknown came before it.
	RefusalIsCertain bool
	// Failed means that one of them was a fail, so that the values are not to be trusted at all.
	Failed bool

	origins
	steps, bytes, depth, refusals int
	// redefinitions counts the calls of tpl under way whose text has definitions of its own.
	redefinitions int
	// guessed means that the present file has skipped something that could not be decided.
	guessed bool
	caller  syntax.Span
	parsed  map[string]Parsed
	// stack holds the arguments of the calls under way, which spares each an allocation.
	stack []Value
	// idle holds the frames that have ended, for their buffers. Scratch is for functions that call no template.
	idle    []*frame
	scratch builder
}

// Output is what a file prints.
type Output struct {
	Text
	// Incomplete means that more may be printed.
	Incomplete bool
	// isRepeatable means that the file gives the same, and does nothing else, whenever its reads do.
	isRepeatable bool
	reads        []read
}

// Run evaluates a definition. Where it fails, there is no output.
func (e *Evaluator) Run(definition *Definition, dot Value) (output Output, failure *Failure) {
	e.prepare()
	e.guessed, e.depth, e.caller, e.stack = false, 0, syntax.Span{}, e.stack[:0]
	e.log = e.log[:0]
	refusals := e.refusals
	defer func() {
		cause := recover()
		if failure, _ = cause.(*Failure); failure == nil && cause != nil {
			panic(cause)
		}
		// What follows from a guess, or from going on past the chart's own refusal, is no fault of the chart's.
		if output.Incomplete = e.guessed || failure != nil; failure != nil && !failure.IsLimit && (e.guessed || e.Failed || e.refusals != refusals) {
			failure = nil
		}
	}()
	output.Text = e.run(definition, dot).replaced(noValue, "")
	if output.isRepeatable = e.IsVaried && !e.mutated && !e.Failed && e.refusals == refusals; output.isRepeatable {
		output.reads = slices.Clone(distinct(e.log))
	}
	return output, nil
}

// IsSpent reports whether a limit has been reached, so that running more is of no use.
func (e *Evaluator) IsSpent() bool { return e.steps > maxSteps || e.bytes > maxBytes }

// noValue is what Go prints for nil. Helm removes it from a file's output, but not from an include's.
const noValue = "<no value>"

// frame is one run of a definition.
type frame struct {
	*Evaluator
	*Definition
	out       builder
	variables []variable
	// at is what is being evaluated.
	at parse.Pos
}

type variable struct {
	name string
	Value
}

func (e *Evaluator) run(definition *Definition, dot Value) Text {
	var f *frame
	if last := len(e.idle) - 1; last >= 0 {
		f, e.idle = e.idle[last], e.idle[:last]
	} else {
		f = &frame{Evaluator: e}
	}
	f.Definition, f.variables = definition, append(f.variables[:0], variable{"$", dot})
	f.walk(dot, definition.Tree.Root)
	e.idle = append(e.idle, f)
	return f.out.take()
}

// newFailure returns one that stands on the action being evaluated.
func (f *frame) newFailure(format string, args ...any) *Failure {
	return &Failure{At: f.ActionAt(f.at), Message: fmt.Sprintf(format, args...), Caller: f.caller}
}

func (f *frame) fail(format string, args ...any) { panic(f.newFailure(format, args...)) }

// failOn is fail for a value that cannot be used.
func (f *frame) failOn(v Value, format string, args ...any) {
	if v.fromCluster {
		// The chart counts on an object that a real cluster may well have, as it might on a required value.
		f.Refusal = cmp.Or(f.Refusal, "it needs an object that only a cluster has")
		f.refusals++
	}
	failure := f.newFailure(format, args...)
	failure.Culprit, failure.Lack = v.node(), v.lacking
	panic(failure)
}

func (f *frame) exceed(format string, args ...any) {
	failure := f.newFailure(format, args...)
	failure.IsLimit = true
	panic(failure)
}

// spend counts work before it is done.
func (f *frame) spend(steps, bytes int) {
	if steps < 0 || steps > maxSteps {
		steps = maxSteps + 1
	}
	if bytes < 0 || bytes > maxBytes {
		bytes = maxBytes + 1
	}
	if f.steps += steps; f.steps > maxSteps {
		f.exceed("rendering this chart takes more than the limit of %d steps", maxSteps)
	}
	if f.bytes += bytes; f.bytes > maxBytes {
		f.exceed("rendering this chart makes more than the limit of %d MiB of text", maxBytes>>20)
	}
}

// pieceSize is about what one piece takes, in bytes.
const pieceSize = 96

func (f *frame) enter() {
	if f.depth++; f.depth > maxDepth {
		f.exceed("this nests deeper than the limit of %d", maxDepth)
	}
}

// flow is how a list of nodes ends.
type flow uint8

const (
	onward flow = iota
	broken
	continued
)

func (f *frame) walk(dot Value, list *parse.ListNode) flow {
	if list == nil {
		return onward
	}
	result := onward
	f.enter()
	for _, node := range list.Nodes {
		if result = f.step(dot, node); result != onward {
			break
		}
	}
	f.depth--
	return result
}

func (f *frame) step(dot Value, node parse.Node) flow {
	f.at = node.Position()
	f.spend(1, 0)
	switch node := node.(type) {
	case *parse.TextNode:
		f.spend(0, len(node.Text)+pieceSize)
		f.out.addRange(f.Text, int(node.Pos), int(node.Pos)+len(node.Text))
	case *parse.ActionNode:
		if v := f.pipeline(dot, node.Pipe); len(node.Pipe.Decl) == 0 {
			f.print(f.show(v), node.Pos)
		}
	case *parse.IfNode:
		return f.branch(dot, &node.BranchNode, false)
	case *parse.WithNode:
		return f.branch(dot, &node.BranchNode, true)
	case *parse.RangeNode:
		return f.loop(dot, &node.BranchNode)
	case *parse.TemplateNode:
		var argument Value
		if node.Pipe != nil {
			argument = f.pipeline(dot, node.Pipe)
		}
		f.at = node.Pos
		f.print(f.include(node.Name, argument), node.Pos)
	case *parse.BreakNode:
		return broken
	case *parse.ContinueNode:
		return continued
	}
	return onward
}

func (f *frame) print(t Text, position parse.Pos) {
	f.spend(0, len(t.String)+pieceSize*len(t.Pieces))
	action := f.ActionAt(position)
	f.out.addPrinted(t, action)
	if f.Printed != nil {
		f.Printed(action, t.String)
	}
}

// show returns a value as an action prints it.
func (f *frame) show(v Value) Text {
	switch data := v.Data.(type) {
	case nil:
		return v.traced(noValue)
	case string:
		return v.traced(data)
	}
	f.measure(v.Data, 0)
	return v.traced(fmt.Sprint(v.Data))
}

func (f *frame) branch(dot Value, node *parse.BranchNode, movesDot bool) flow {
	mark := len(f.variables)
	result, inner := onward, dot
	condition := f.pipeline(dot, node.Pipe)
	if movesDot {
		inner = condition
	}
	switch truthOf(condition.Data) {
	case yes:
		result = f.walk(inner, node.List)
	case no:
		result = f.walk(dot, node.ElseList)
	case maybe:
		f.skip(node)
	}
	f.variables = f.variables[:mark]
	return result
}

// skip stands in for a branch or loop that cannot be decided: all that it prints or assigns is unknown.
func (f *frame) skip(node *parse.BranchNode) {
	f.guessed = true
	first := ""
	Inspect(node, func(n parse.Node) {
		f.spend(1, 0)
		switch n := n.(type) {
		case *parse.TextNode:
			first = cmp.Or(first, string(n.Text))
		case *parse.PipeNode:
			for _, assigned := range n.Decl {
				if own := f.variable(assigned.Ident[0]); n.IsAssign && own != nil {
					*own = Value{Data: Opaque}
				}
			}
		}
	})
	if strings.HasPrefix(strings.TrimLeft(first, " \r"), "\n") {
		f.out.addString("\n")
	}
	f.out.addPrinted(Text{String: Opaque}, f.ActionAt(node.Pos))
}

// Inspect calls visit for a node and all below it, in the order of the text.
func Inspect(node parse.Node, visit func(parse.Node)) {
	visit(node)
	var below []parse.Node
	switch node := node.(type) {
	case *parse.ListNode:
		below = node.Nodes
	case *parse.ActionNode:
		Inspect(node.Pipe, visit)
	case *parse.TemplateNode:
		if node.Pipe != nil {
			Inspect(node.Pipe, visit)
		}
	case *parse.IfNode:
		Inspect(&node.BranchNode, visit)
	case *parse.WithNode:
		Inspect(&node.BranchNode, visit)
	case *parse.RangeNode:
		Inspect(&node.BranchNode, visit)
	case *parse.BranchNode:
		if below = []parse.Node{node.Pipe, node.List}; node.ElseList != nil {
			below = append(below, node.ElseList)
		}
	case *parse.PipeNode:
		for _, command := range node.Cmds {
			Inspect(command, visit)
		}
	case *parse.CommandNode:
		below = node.Args
	case *parse.ChainNode:
		Inspect(node.Node, visit)
	}
	for _, next := range below {
		Inspect(next, visit)
	}
}

func (f *frame) loop(dot Value, node *parse.BranchNode) flow {
	mark := len(f.variables)
	defer func() { f.variables = f.variables[:mark] }()
	subject := f.pipeline(dot, node.Pipe)
	if unknownIn(subject.Data) != "" {
		f.skip(node)
		return onward
	}
	declared, ran := node.Pipe.Decl, false
	if len(declared) == 2 && basicOf(reflect.ValueOf(subject.Data)) == integer {
		f.failOn(subject, "a range over an integer sets only one variable")
	}
	inner := len(f.variables)
	for key, item := range f.each(subject) {
		f.spend(1, 0)
		ran, item.isNilField = true, item.Data == nil
		if len(declared) == 2 {
			*f.variable(declared[0].Ident[0]) = key
		}
		if len(declared) > 0 {
			*f.variable(declared[len(declared)-1].Ident[0]) = item
		}
		result := f.walk(item, node.List)
		if f.variables = f.variables[:inner]; result == broken {
			break
		}
	}
	if ran {
		return onward
	}
	return f.walk(dot, node.ElseList)
}

// each yields the keys and items of a value, those of a mapping in order.
func (f *frame) each(subject Value) iter.Seq2[Value, Value] {
	return func(yield func(key, item Value) bool) {
		if files, isFiles := subject.Data.(Listable); isFiles {
			subject.Data = files.All()
		}
		switch data := subject.Data.(type) {
		case nil:
			return
		case map[string]any:
			f.spend(len(data), 0)
			f.noteWhole(subject.Data)
			for _, name := range slices.Sorted(maps.Keys(data)) {
				item := f.entry(subject, data, name)
				if !yield(keyValue(name, item), item) {
					return
				}
			}
			return
		case []any:
			for i := range data {
				if !yield(Value{Data: i}, f.item(subject, data, i)) {
					return
				}
			}
			return
		}
		switch data := reflect.ValueOf(subject.Data); {
		case data.Kind() == reflect.Slice:
			for i := 0; i < data.Len() && yield(Value{Data: i}, Value{Data: data.Index(i).Interface()}); i++ {
			}
		case data.Kind() == reflect.Map:
			keys := data.MapKeys()
			slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
			for i := 0; i < len(keys) && yield(Value{Data: keys[i].Interface()}, Value{Data: data.MapIndex(keys[i]).Interface()}); i++ {
			}
		case data.CanInt():
			for i := 0; int64(i) < data.Int() && yield(Value{Data: i}, Value{Data: i}); i++ {
			}
		default:
			f.failOn(subject, "range needs a list or a mapping, but this is %s", describe(subject.Data))
		}
	}
}

// Listable is an Object that a range can go through.
type Listable interface{ All() any }

// keyValue returns the key of an entry, with its origin.
func keyValue(name string, entry Value) Value {
	key := Value{Data: name}
	if len(entry.Nodes) > 0 && entry.Nodes[0].Key == name && entry.Nodes[0].KeySpan.Source != nil {
		key.pieces = []Piece{{End: len(name), At: entry.Nodes[0].KeySpan, Node: entry.Nodes[0], IsKey: true}}
	}
	return key
}

func (f *frame) variable(name string) *Value {
	for i := range slices.Backward(f.variables) {
		if f.variables[i].name == name {
			return &f.variables[i].Value
		}
	}
	return nil
}

// include runs a named template.
func (f *frame) include(name string, dot Value) Text {
	definition := f.Definitions[name]
	if definition == nil && (f.MayLackDefinitions || HoldsUnknown(name)) {
		return Text{String: Opaque}
	}
	if definition == nil {
		failure := f.newFailure("there is no template named %s", syntax.Quote(name))
		if quoted := strings.Index(failure.At.Text(), `"`+name+`"`); quoted >= 0 {
			failure.At = failure.At.Source.Span(failure.At.Start+quoted+1, failure.At.Start+quoted+1+len(name))
			failure.Meant = rules.Nearest(name, slices.Sorted(maps.Keys(f.Definitions)))
		}
		panic(failure)
	}
	return f.callOnce(definition, dot)
}

func (f *frame) call(definition *Definition, dot Value) Text {
	outer := f.caller
	if outer.Source == nil {
		f.caller = f.ActionAt(f.at)
	}
	dot.isNilField = false
	// This stands on the call, where the limit within the definition would not.
	if f.depth >= maxDepth-1 {
		f.exceed("templates nest deeper than the limit of %d; does this one include itself?", maxDepth)
	}
	text := f.run(definition, dot)
	f.caller = outer
	return text
}

// evaluate runs a string as a template.
func (f *frame) evaluate(text Text, dot Value) Text {
	if !strings.Contains(text.String, "{{") {
		return text.replaced(noValue, "")
	}
	const name = "tpl"
	parsed := f.parsed[text.String]
	if parsed == nil {
		f.spend(len(text.String), 0)
		var failure *Failure
		if parsed, failure = Parse(name, text); failure != nil {
			failure.Caller, failure.Meant = cmp.Or(f.caller, f.ActionAt(f.at)), ""
			failure.At = cmp.Or(failure.At, failure.Caller)
			panic(failure)
		}
		f.parsed[text.String] = parsed
	}
	if parsed[name] == nil {
		return Text{}
	}
	if len(parsed) > 1 {
		outer := f.Definitions
		f.redefinitions++
		defer func() { f.Definitions, f.redefinitions = outer, f.redefinitions-1 }()
		f.spend(len(outer), 0)
		f.Definitions = maps.Clone(outer)
		maps.Copy(f.Definitions, parsed)
	}
	if len(text.Pieces) == 0 {
		text.Pieces = []Piece{{End: len(text.String), At: f.ActionAt(f.at)}}
	}
	return f.call(&Definition{parsed[name].Tree, text}, dot).replaced(noValue, "")
}

// describe names the type of a value for a message.
func describe(data any) string {
	switch reflect.ValueOf(data).Kind() {
	case reflect.Invalid:
		return "not set"
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "a boolean"
	case reflect.Map:
		return "a mapping"
	case reflect.Slice:
		return "a list"
	case reflect.Float64:
		return "a number from values, which is a float"
	case reflect.Int, reflect.Int64, reflect.Uint64:
		return "an integer"
	}
	return "an object"
}
