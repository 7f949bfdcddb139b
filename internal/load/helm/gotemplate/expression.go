package gotemplate

import (
	"cmp"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/Masterminds/semver/v3"

	"pulumi-k8s-lsp/internal/syntax"
)

func (f *frame) pipeline(dot Value, pipe *parse.PipeNode) Value {
	var result Value
	for i, command := range pipe.Cmds {
		mark := len(f.stack)
		if i > 0 {
			f.stack = append(f.stack, result)
		}
		f.spend(1, 0)
		if command.Args[0].Type() == parse.NodeNil {
			f.at = command.Pos
			f.fail("nil can only be an argument")
		}
		result = f.operand(dot, command.Args[0], command.Args[1:], f.stack[mark:])
		f.stack = f.stack[:mark]
		result.isNilField = false
	}
	for _, declared := range pipe.Decl {
		switch own := f.variable(declared.Ident[0]); {
		case !pipe.IsAssign:
			f.variables = append(f.variables, variable{declared.Ident[0], result})
		case own == nil:
			f.fail("no variable %s is declared here; a new one takes :=", declared.Ident[0])
		default:
			*own = result
		}
	}
	return result
}

// operand evaluates a node, and calls it if it is a function or a method. Piped holds what the command before gave, if any.
func (f *frame) operand(dot Value, node parse.Node, arguments []parse.Node, piped []Value) Value {
	f.at = node.Position()
	switch node := node.(type) {
	case *parse.IdentifierNode:
		return f.function(dot, node.Ident, arguments, piped)
	case *parse.FieldNode:
		return f.fields(dot, dot, node.Pos, node.Ident, 0, arguments, piped)
	case *parse.ChainNode:
		return f.fields(dot, f.operand(dot, node.Node, nil, nil), node.Pos, node.Field, 0, arguments, piped)
	case *parse.VariableNode:
		own := f.variable(node.Ident[0])
		if own == nil {
			f.fail("no variable %s is declared here", node.Ident[0])
		}
		if len(node.Ident) > 1 {
			return f.fields(dot, *own, node.Pos, node.Ident, 1, arguments, piped)
		}
		f.refuseArguments(node, arguments, piped)
		return *own
	}
	f.refuseArguments(node, arguments, piped)
	switch node := node.(type) {
	case *parse.PipeNode:
		f.enter()
		result := f.pipeline(dot, node)
		f.depth--
		return result
	case *parse.DotNode:
		return dot
	case *parse.BoolNode:
		return Value{Data: node.True}
	case *parse.NumberNode:
		if node.IsComplex {
			return Value{Data: node.Complex128}
		}
		if node.IsInt && (!strings.ContainsAny(node.Text, ".eEpP") || strings.HasPrefix(node.Text, "0x") || node.Text[0] == '\'') {
			return Value{Data: int(node.Int64)}
		}
		return Value{Data: node.Float64}
	case *parse.StringNode:
		if len(node.Quoted) == len(node.Text)+2 {
			return textValue(Text{node.Text, f.Text.Slice(int(node.Pos)+1, int(node.Pos)+1+len(node.Text)).Pieces})
		}
		return Value{Data: node.Text}
	}
	return Value{}
}

func (f *frame) refuseArguments(node parse.Node, arguments []parse.Node, piped []Value) {
	if len(arguments)+len(piped) > 0 {
		f.fail(`%s is no function, so it takes no arguments; is a "|" or a function missing?`, node)
	}
}

// values evaluates a call's arguments. They last until its command ends.
func (f *frame) values(dot Value, arguments []parse.Node, piped []Value) []Value {
	at, start := f.at, len(f.stack)
	for _, argument := range arguments {
		mark := len(f.stack)
		value := f.operand(dot, argument, nil, nil)
		f.stack = append(f.stack[:mark], value)
	}
	f.at, f.stack = at, append(f.stack, piped...)
	return slices.Clip(f.stack[start:])
}

// fields follows the names of a chain from the one at first. The last may be a method that takes arguments.
func (f *frame) fields(dot, receiver Value, position parse.Pos, names []string, first int, arguments []parse.Node, piped []Value) Value {
	for i := first; i < len(names); i++ {
		name, isLast := names[i], i == len(names)-1
		switch data := receiver.Data.(type) {
		case map[string]any:
			if result, isMethod := valuesMethod(receiver, data, name); isMethod {
				receiver = result
				continue
			}
			if isLast && len(arguments)+len(piped) > 0 {
				f.fail(`.%s is no function, so it takes no arguments; is a "|" or a function missing?`, name)
			}
			parent := receiver
			if receiver = f.entry(parent, data, name); receiver.Data == nil {
				receiver.isNilField = true
				receiver.lacking = f.lack(parent, data, name, f.NamesAt(position, names)[i])
			}
		case nil:
			if receiver.isNilField {
				f.at = position
				f.failOn(receiver, "%s is not set, so Helm stops at .%s with a nil pointer", cmp.Or(chainText(names[:i]), "the dot"), name)
			}
		default:
			var given []Value
			if isLast {
				given = f.values(dot, arguments, piped)
			}
			f.at = position
			receiver = f.member(receiver, name, given)
		}
	}
	return receiver
}

// valuesMethod calls a method of the type that Helm gives to .Values.
func valuesMethod(receiver Value, data map[string]any, name string) (result Value, isMethod bool) {
	switch name {
	case "AsMap":
		result = receiver
	case "PathValue", "Table", "YAML":
		result = Value{Data: Opaque}
	default:
		return Value{}, false
	}
	_, isKey := data[name]
	return result, !isKey
}

func chainText(names []string) string {
	if text := strings.Join(names, "."); text == "" || text[0] == '$' {
		return text
	}
	return "." + strings.Join(names, ".")
}

// lack describes a key that has no value. Its In is nil for a mapping that is not among the values.
func (f *frame) lack(parent Value, data map[string]any, key string, at syntax.Span) *Lack {
	lack := &Lack{In: parent.node(), Key: key, At: at}
	if lack.In == nil {
		lack.Others = data
	}
	return lack
}

// member returns a field or calls a method of anything but a mapping of values.
func (f *frame) member(receiver Value, name string, given []Value) Value {
	arguments := make([]any, len(given))
	for i, argument := range given {
		if arguments[i] = argument.Data; unknownIn(argument.Data) != "" {
			return Value{Data: Opaque}
		}
	}
	var member any
	found := false
	switch data := receiver.Data.(type) {
	case Object:
		member, found = data.Member(name, arguments)
	case *semver.Version:
		member, found = versionMember(data, name, arguments)
	case map[string]string:
		member, found = data[name], true
	case string:
		member = unknownIn(data)
		found = member != ""
	}
	if !found {
		hint := ""
		if slices.Contains([]string{"Values", "Release", "Chart", "Files", "Capabilities", "Template"}, name) {
			hint, receiver = "; within range and with, write $."+name, Value{Data: receiver.Data}
		}
		f.failOn(receiver, "this is %s, which has no field .%s%s", describe(receiver.Data), name, hint)
	}
	f.measure(member, 0)
	return Value{Data: member}
}

// versionMember spells out a version's methods, since calling them by name would keep every method of the program from the linker's pruning.
func versionMember(version *semver.Version, name string, arguments []any) (any, bool) {
	if len(arguments) == 1 {
		other, isVersion := arguments[0].(*semver.Version)
		if !isVersion {
			return nil, false
		}
		order := version.Compare(other)
		member, found := map[string]any{"Compare": order, "LessThan": order < 0, "GreaterThan": order > 0, "Equal": order == 0}[name]
		return member, found
	}
	member, found := map[string]any{
		"Major": version.Major(), "Minor": version.Minor(), "Patch": version.Patch(), "Prerelease": version.Prerelease(),
		"Metadata": version.Metadata(), "Original": version.Original(), "String": version.String(),
	}[name]
	return member, found
}

// measure counts the work of going through all of a value, and stops at one that holds itself.
// It returns what stands for anything computed from the value, or "" if that is known.
func (f *frame) measure(data any, depth int) (unknown string) {
	const maxNesting = 200
	if depth > maxNesting {
		f.exceed("this value nests deeper than the limit of %d; does it hold itself?", maxNesting)
	}
	f.spend(1, depth)
	visit := func(item any) {
		if found := f.measure(item, depth+1); found != "" && unknown != Opaque {
			unknown = found
		}
	}
	switch data := data.(type) {
	case string:
		f.spend(0, len(data))
		return unknownIn(data)
	case interface{ Size() int }:
		f.spend(0, data.Size())
	case []byte:
		f.spend(0, len(data))
	case map[string]any:
		f.noteWhole(data)
		for key, item := range data {
			f.spend(0, len(key))
			visit(item)
		}
	case []any:
		for _, item := range data {
			visit(item)
		}
	case []string:
		for _, item := range data {
			visit(item)
		}
	case [][]any:
		for _, item := range data {
			visit(item)
		}
	case []int:
		f.spend(len(data), 0)
	case map[string]string:
		for _, item := range data {
			visit(item)
		}
	}
	return unknown
}
