package helm

import (
	"maps"
	"slices"
	"strings"
	"text/template/parse"

	"pulumi-k8s-lsp/internal/load/helm/gotemplate"
	"pulumi-k8s-lsp/internal/syntax"
)

// outline is what a template's text shows without being run.
type outline struct {
	paths []pathUse
	// includes are the names that it includes, and defines those that it defines.
	includes, defines []nameUse
	functions         []nameUse
}

type nameUse struct {
	name string
	at   syntax.Span
}

// pathUse is a chain of fields that starts at the chart's root, as .Values.image.tag does.
type pathUse struct {
	// steps are all of its names. Those that come from a with, a range or a variable are written elsewhere, and have no place.
	steps  []string
	places []syntax.Span
	// whole means that the value is used as it is, so that all within it may be read.
	whole bool
}

// anyItem is the step into the items of a list or mapping that a range goes through.
const anyItem = "*"

// binding is the steps from the chart's root to the dot or a variable. It is nil where those are not known.
type binding []string

type outliner struct {
	*outline
	*gotemplate.Definition
	variables map[string]binding
}

func outlineOf(definitions gotemplate.Parsed) *outline {
	found := &outline{}
	for _, name := range slices.Sorted(maps.Keys(definitions)) {
		definition := definitions[name]
		if opening := strings.LastIndex(definition.Text.String[:definition.Tree.Root.Pos], `"`+name+`"`); name != "" && opening >= 0 {
			found.defines = append(found.defines, nameUse{name, definition.Text.SpanOf(opening+1, opening+1+len(name))})
		}
		// A named template nearly always gets the root.
		o := &outliner{found, definition, map[string]binding{"$": {}}}
		o.list(definition.Tree.Root, binding{})
	}
	return found
}

func (o *outliner) list(list *parse.ListNode, dot binding) {
	if list == nil {
		return
	}
	for _, node := range list.Nodes {
		switch node := node.(type) {
		case *parse.ActionNode:
			o.pipeline(node.Pipe, dot, len(node.Pipe.Decl) == 0)
		case *parse.TemplateNode:
			o.includes = append(o.includes, nameUse{node.Name, o.Text.SpanOf(int(node.Pos)+1, int(node.Pos)+1+len(node.Name))})
			o.pipeline(node.Pipe, dot, true)
		case *parse.IfNode:
			o.pipeline(node.Pipe, dot, false)
			o.list(node.List, dot)
			o.list(node.ElseList, dot)
		case *parse.WithNode:
			o.list(node.List, o.pipeline(node.Pipe, dot, false))
			o.list(node.ElseList, dot)
		case *parse.RangeNode:
			o.loop(node, dot)
		}
	}
}

func (o *outliner) loop(node *parse.RangeNode, dot binding) {
	// Its keys are read, whatever they are.
	item := o.pipeline(node.Pipe, dot, true)
	if item != nil {
		item = append(slices.Clip(item), anyItem)
	}
	for i, declared := range node.Pipe.Decl {
		if o.variables[declared.Ident[0]] = nil; i == len(node.Pipe.Decl)-1 {
			o.variables[declared.Ident[0]] = item
		}
	}
	o.list(node.List, item)
	o.list(node.ElseList, dot)
}

// pipeline returns what a pipeline stands for, if that is just a chain of fields.
func (o *outliner) pipeline(pipe *parse.PipeNode, dot binding, whole bool) (result binding) {
	if pipe == nil {
		return nil
	}
	isChain := len(pipe.Cmds) == 1 && len(pipe.Cmds[0].Args) == 1
	for _, command := range pipe.Cmds {
		function, _ := command.Args[0].(*parse.IdentifierNode)
		// These only ask whether a value is set.
		onlyTests := function != nil && len(pipe.Cmds) == 1 && !whole && slices.Contains([]string{"and", "not", "empty", "hasKey"}, function.Ident)
		for _, argument := range command.Args {
			result = o.operand(argument, dot, !onlyTests && (whole || !isChain))
		}
		if function != nil && function.Ident == "include" && len(command.Args) > 1 {
			if name, isLiteral := command.Args[1].(*parse.StringNode); isLiteral {
				o.includes = append(o.includes, nameUse{name.Text, o.Text.SpanOf(int(name.Pos)+1, int(name.Pos)+len(name.Quoted)-1)})
			}
		}
	}
	if !isChain {
		result = nil
	}
	for _, declared := range pipe.Decl {
		o.variables[declared.Ident[0]] = result
	}
	return result
}

func (o *outliner) operand(node parse.Node, dot binding, whole bool) binding {
	switch node := node.(type) {
	case *parse.IdentifierNode:
		o.functions = append(o.functions, nameUse{node.Ident, o.Text.SpanOf(int(node.Pos), int(node.Pos)+len(node.Ident))})
	case *parse.DotNode:
		return o.chain(dot, nil, nil, whole)
	case *parse.FieldNode:
		return o.chain(dot, node.Ident, o.NamesAt(node.Pos, node.Ident), whole)
	case *parse.VariableNode:
		return o.chain(o.variables[node.Ident[0]], node.Ident[1:], o.NamesAt(node.Pos, node.Ident)[1:], whole)
	case *parse.ChainNode:
		places := o.NamesAt(node.Pos, append([]string{""}, node.Field...))[1:]
		return o.chain(o.operand(node.Node, dot, false), node.Field, places, whole)
	case *parse.PipeNode:
		return o.pipeline(node, dot, whole)
	}
	return nil
}

// chain records the use of some names that follow on from a binding.
func (o *outliner) chain(from binding, names []string, places []syntax.Span, whole bool) binding {
	// The root is often passed on under another name, as in .context.Values.
	if i := slices.Index(names, "Values"); i > 0 || i == 0 && from == nil {
		from, names, places = binding{}, names[i:], places[i:]
	}
	if from == nil {
		return nil
	}
	steps := append(slices.Clip(from), names...)
	if len(steps) > 0 {
		o.paths = append(o.paths, pathUse{steps, append(make([]syntax.Span, len(from), len(steps)), places...), whole})
	}
	return steps
}
