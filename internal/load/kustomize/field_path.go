package kustomize

import (
	"strconv"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// splitFieldPath splits at the dots that are neither escaped nor in brackets. A step that selects items keeps its brackets.
func splitFieldPath(text string) (steps []string) {
	start, bracketed := 0, false
	for i := 0; i <= len(text); i++ {
		switch {
		case i == len(text), text[i] == '.' && !bracketed && (i == 0 || text[i-1] != '\\'):
			step := strings.ReplaceAll(text[start:i], `\.`, ".")
			if strings.HasPrefix(step, "[") && !strings.Contains(step, "=") {
				step = strings.Trim(step, "[]")
			}
			if step != "" {
				steps = append(steps, step)
			}
			start = i + 1
		case text[i] == '[' && i == start:
			bracketed = true
		case text[i] == ']' && (i+1 == len(text) || text[i+1] == '.'):
			bracketed = false
		}
	}
	return steps
}

// pathWalk follows the field path of a replacement or a var.
type pathWalk struct {
	*builder
	// cause is the text that calls for absent fields to be made, or nil if they are not.
	cause *syntax.Node
	// isPattern means that "[key=value]" holds a regular expression, as it does in a target.
	isPattern bool
	// lost means that the path went into something that we do not take apart, such as the text of a string.
	lost bool
}

func (w *pathWalk) find(node *syntax.Node, steps []string) (found []*syntax.Node) {
	if len(steps) == 0 {
		return []*syntax.Node{node}
	}
	if !node.Known() || node.Is(syntax.Open) && node.Entry(steps[0]) == nil && w.cause == nil || node.Kind == syntax.String && w.isPattern {
		if w.lost = true; node.Kind == syntax.String {
			node.Forget()
		}
		return nil
	}
	for _, next := range w.step(node, steps[0]) {
		found = append(found, w.find(next, steps[1:])...)
	}
	return found
}

func (w *pathWalk) step(node *syntax.Node, step string) []*syntax.Node {
	position, err := strconv.Atoi(step)
	selectsItems := strings.HasPrefix(step, "[") || step == "*" || err == nil && node.Kind != syntax.Mapping
	if node.Kind == syntax.Null && w.cause != nil {
		if node.Kind, node.Text = syntax.Mapping, ""; selectsItems {
			node.Kind = syntax.List
		}
	}
	var added *syntax.Node
	switch {
	case !selectsItems && node.Kind == syntax.Mapping:
		if entry := node.Entry(step); entry != nil {
			return []*syntax.Node{entry}
		}
		added = &syntax.Node{Kind: syntax.Null, Key: step}
	case node.Kind != syntax.List:
	case step == "*":
		return node.Items
	case step == "-" && len(node.Items) > 0 && !w.isPattern:
		return node.Items[len(node.Items)-1:]
	case err == nil && 0 <= position && position < len(node.Items):
		return node.Items[position : position+1]
	case err == nil && position == len(node.Items):
		added = &syntax.Node{Kind: syntax.Null}
	case strings.HasPrefix(step, "["):
		return w.itemsWith(node, step)
	}
	if added == nil || w.cause == nil {
		return nil
	}
	node.Add(w.made(syntax.Null, added.Key, "", w.cause.Mention()))
	return node.Items[len(node.Items)-1:]
}

// itemsWith returns the items that "[key=value]" selects. With no key, the items themselves are compared.
func (w *pathWalk) itemsWith(list *syntax.Node, step string) (found []*syntax.Node) {
	key, value, _ := strings.Cut(step[1:max(len(step)-1, 1)], "=")
	matches := func(text string) bool { return text == value }
	if w.isPattern {
		// Kustomize does not anchor it.
		matches = compileWhole(".*(?:" + value + ").*")
	}
	for _, item := range list.Items {
		compared := item
		if key != "" {
			compared = item.Entry(key)
		}
		if compared.Scalar() && matches(compared.Text) {
			found = append(found, item)
		}
	}
	if len(found) > 0 || w.cause == nil {
		return found
	}
	item := w.made(syntax.String, key, value, w.cause.Mention())
	if key != "" {
		entry := item
		item = w.made(syntax.Mapping, "", "", w.cause.Mention())
		item.Add(entry)
	}
	list.Add(item)
	return []*syntax.Node{item}
}
