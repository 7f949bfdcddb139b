package assist

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// Completion is one thing that could be typed.
type Completion struct {
	Label, Detail string
	Kind          CompletionKind
	Deprecated    bool
	// Preselect marks the one to accept if the user chooses none.
	Preselect bool
	// Replace is the word at the cursor, on one line.
	Replace syntax.Location
	// Snippet has tab stops. Its later lines are relative to the indentation of
	// the cursor's line, which editors add. Plain has no stops, and is indented in full.
	Snippet, Plain string
	// Also holds edits elsewhere in the file that go with it.
	Also []syntax.Edit
	// Continue means that there is more to offer once it is accepted.
	Continue bool
	// Doc is nil if there is nothing to say. It is a function since few are ever read.
	Doc func() Prose
}

// CompletionKind picks a completion's icon.
type CompletionKind uint8

// The kinds of completion.
const (
	FieldCompletion CompletionKind = iota
	ValueCompletion
	KindCompletion
	NameCompletion
	SkeletonCompletion
	FunctionCompletion
)

// Complete returns what could be typed at offset, best first.
func (d Document) Complete(offset int) []Completion {
	if d.IsProgram() {
		return nil
	}
	if found, answered := d.completeInChart(offset); answered {
		return found
	}
	if found, inside := d.completeReference(offset); inside {
		return found
	}
	c := d.cursorAt(offset)
	if c == nil {
		return nil
	}
	var found []Completion
	switch {
	case c.program != nil && (c.object == nil || c.node == c.object.Root):
		found = c.grammar()
	case c.onKey:
		found = c.keys()
	default:
		found = c.values(c.node)
	}
	return c.filtered(found, offset)
}

// filtered drops the completions that are duplicates, or that would get in the way at an offset of the real text.
func (c *cursor) filtered(found []Completion, offset int) []Completion {
	seen := map[[2]string]bool{}
	found = slices.DeleteFunc(found, func(completion Completion) bool {
		id := [2]string{completion.Label, completion.Detail}
		repeated := seen[id]
		seen[id] = true
		return repeated || strings.Contains(completion.Label, probe)
	})
	return c.keepingTypedValue(found, offset == c.word.End)
}

// IsValue reports whether the completion is a whole value, rather than a key or a skeleton.
func (c Completion) IsValue() bool { return c.Kind != FieldCompletion && c.Kind != SkeletonCompletion }

// keepingTypedValue keeps Enter, which accepts a completion, from changing a value that is complete.
func (c *cursor) keepingTypedValue(found []Completion, atEnd bool) []Completion {
	typed := c.typed
	if typed == "" || !atEnd || strings.TrimSpace(c.rest) != "" || len(found) == 0 || !found[0].IsValue() {
		return found
	}
	if slices.ContainsFunc(found, func(completion Completion) bool { return completion.Label == typed }) {
		return nil
	}
	if found[0].Kind != NameCompletion {
		return found
	}
	// Any name may be complete, since what it names may not be written yet.
	indent := c.lead[:len(c.lead)-len(strings.TrimLeft(c.lead, " "))]
	asTyped := Completion{
		Label: typed, Detail: "as typed", Kind: NameCompletion, Preselect: true, Replace: c.word,
		Snippet: escapeSnippet(typed) + "\n", Plain: typed + "\n" + indent,
	}
	return slices.Insert(found, 0, asTyped)
}

// offer makes a completion that types text, whose later lines are relative to the word's column.
func (c *cursor) offer(kind CompletionKind, label, text string) Completion {
	indent := len(c.lead) - len(strings.TrimLeft(c.lead, " "))
	return Completion{
		Label: label, Kind: kind, Replace: c.word,
		Snippet: strings.ReplaceAll(escapeSnippet(text), "\n", "\n"+strings.Repeat(" ", len(c.lead)-indent)),
		Plain:   strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", len(c.lead))),
	}
}

var escapeSnippet = strings.NewReplacer(`\`, `\\`, "$", `\$`, "}", `\}`).Replace

func (c *cursor) keys() []Completion {
	mapping := c.node.Container()
	t, _ := c.typeOf(c.object, mapping)
	alone := len(mapping.Items) == 1 && mapping.Style == syntax.Block && !c.hasColon()
	switch {
	case t == nil && mapping.Container() == nil:
		return c.headerKeys(mapping)
	case t == nil:
		return nil
	case t.Shape == schema.Object:
		return c.fields(t, mapping, "")
	case t.Shape == schema.Map:
		return c.labelKeys(mapping)
	case !alone:
		return nil
	case t.Shape == schema.List && t.Elem != nil:
		return c.fields(t.Elem, nil, "- ")
	}
	// A lone word where a scalar belongs is that scalar, not a key.
	mapping.Kind, mapping.Text, mapping.Items = syntax.String, probe, nil
	return c.values(mapping)
}

func (c *cursor) hasColon() bool { return strings.HasPrefix(strings.TrimLeft(c.rest, `"' `), ":") }

// fields offers those of a type that mapping lacks: required ones first, deprecated ones last.
func (c *cursor) fields(t *schema.Type, mapping *syntax.Node, dash string) (found []Completion) {
	rank := func(field *schema.Field) int {
		switch {
		case field.Required:
			return 0
		case field.Deprecated || field.Gate != "" || field.Name == "status":
			return 2
		}
		return 1
	}
	kind := c.kindOf(c.object)
	step, listStep := c.indentation()
	for _, field := range slices.SortedStableFunc(slices.Values(t.Fields), func(a, b *schema.Field) int { return rank(a) - rank(b) }) {
		if mapping.Entry(field.Name) != nil || !isInput(c.object, mapping, field.Name) {
			continue
		}
		opening := ": "
		switch shape := field.Type.Shape; {
		case c.node.Container().Style != syntax.Block:
		case shape == schema.Object || shape == schema.Map:
			opening = ":\n" + strings.Repeat(" ", len(dash)+step)
		case shape == schema.List:
			opening = ":\n" + strings.Repeat(" ", len(dash)+listStep) + "- "
		}
		completion := c.offerKey(field.Name, dash, opening)
		completion.Detail, completion.Deprecated = typeName(field.Type), field.Deprecated
		if field.Required {
			completion.Detail += ", required"
		}
		completion.Continue = completion.Continue && hasChoices(field)
		completion.Doc = func() Prose { return describeField(kind, t, field) }
		found = append(found, completion)
	}
	return found
}

// hasChoices reports whether there is something to offer as a field's value.
func hasChoices(field *schema.Field) bool {
	t := field.Type
	if t.Shape == schema.List && t.Elem != nil {
		t = t.Elem
	}
	isLabels := t.Shape == schema.Map && slices.Contains([]string{"labels", "matchLabels", "selector"}, field.Name)
	return t.Shape == schema.Object || t.Shape == schema.Boolean || len(t.Enum) > 0 || isLabels
}

// offerKey offers a key, followed by opening unless the line already goes on.
func (c *cursor) offerKey(name, dash, opening string) Completion {
	if c.hasColon() || c.quoted() {
		opening = ""
	}
	completion := c.offer(FieldCompletion, name, dash+c.spell(name)+opening)
	completion.Continue = opening != ""
	return completion
}

func (c *cursor) values(node *syntax.Node) []Completion {
	mapping := node.Container()
	if mapping != nil && c.program == nil && (mapping.Container() == nil || c.object != nil && mapping == c.object.Root) {
		switch node.Slot().Key {
		case "apiVersion":
			return c.apiVersions(mapping)
		case "kind":
			return c.kinds(mapping)
		}
	}
	if c.object == nil {
		return nil
	}
	found := c.names(node)
	t, field := c.typeOf(c.object, node)
	if t == nil {
		return found
	}
	choices := t.Enum
	if t.Shape == schema.Boolean && !c.quoted() {
		choices = []string{"true", "false"}
	}
	for _, choice := range choices {
		text := choice
		if t.Shape == schema.String {
			text = c.spell(choice)
		}
		if completion := c.offer(ValueCompletion, choice, text); choice != "" {
			if field != nil && strings.Trim(field.Default, `"`) == choice {
				completion.Detail, completion.Preselect = "default", true
			}
			found = append(found, completion)
		}
	}
	return found
}
