package structure

import (
	"fmt"
	"strconv"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

func reportWrongType(p *rules.Pass, node *syntax.Node, t *schema.Type) *rules.Finding {
	subject := p.Name(node)
	if holder := node.Container(); holder != nil && holder.Kind == syntax.List {
		subject = "an item of " + subject
	} else if holder.Container() != nil && holder.Container().Kind == syntax.List && node.Key != "name" && holder.Get("name").Scalar() {
		subject += " of " + p.Describe(holder)
	}
	found := "is " + node.Kind.String()
	switch {
	case node.Kind == syntax.Unknown:
		found = "is " + node.Extra.Type.String()
	case node.Kind == syntax.Float && t.Shape != schema.String && t.Shape != schema.Boolean:
		found = node.Show() + " has a fraction"
	case node.Scalar():
		found = node.Show() + " " + found
	}
	title, edits, safe := repairType(node, t)
	advice := ""
	if len(edits) > 0 && !node.Is(syntax.Sensitive) {
		advice = "; " + strings.ToLower(title[:1]) + title[1:]
	} else if t.Shape == schema.String && node.Scalar() {
		title, advice = "Put it in quotes", "; put it in quotes"
	} else if len(edits) == 0 {
		advice = adviseOnShape(p, node, t)
	}
	finding := p.ReportSpan(WrongType, node, opening(node), "%s must be %s, but %s%s", subject, describeShape(t), found, advice)
	// A CRD's server lets a list pass for a string that has a format.
	if p.Object.Schema.Custom && node.Kind == syntax.List && t.Shape == schema.String && t.Format != "" && firstKeyIn(node).Source == nil {
		finding.As(rules.Warning)
	}
	// Against a CRD the server refuses the keys in such a value, as unknown fields.
	if key := firstKeyIn(node); key.Source != nil && p.Object.Schema.Custom {
		finding.Location = key.Location()
	}
	node.Mark(syntax.Invalid)
	if safe {
		return finding.Fix(title, edits)
	}
	return finding.Suggest(title, edits)
}

func describeShape(t *schema.Type) string {
	return [...]string{
		schema.Any: "a value", schema.Object: "a mapping", schema.Map: "a mapping", schema.List: "a list",
		schema.String: "a string", schema.Integer: "a whole number", schema.Number: "a number", schema.Boolean: "true or false",
		schema.IntOrString: "a whole number or a string", schema.Quantity: "a quantity such as 500m or 1Gi",
	}[t.Shape]
}

// firstKeyIn returns the first key of a mapping, or of a list's first item.
func firstKeyIn(node *syntax.Node) syntax.Span {
	for len(node.Items) > 0 && node.Span.Holds(node.Items[0].Span) {
		if node.Kind == syntax.Mapping {
			return node.Items[0].KeySpan
		}
		node = node.Items[0]
	}
	return syntax.Span{}
}

// opening returns the text that gives a value its type: a block's first key or dash.
func opening(node *syntax.Node) syntax.Span {
	switch {
	case node.Style != syntax.Block || node.Extra != nil:
		return node.Mention()
	case len(node.Entries()) > 0 && node.Span.Holds(node.Items[0].KeySpan):
		return node.Items[0].KeySpan
	case node.Kind == syntax.List && node.Span.End > node.Span.Start:
		return node.Span.Source.Span(node.Span.Start, node.Span.Start+1)
	}
	return node.Mention()
}

// repairType returns the edits that give a value the type's shape, if there are any.
func repairType(node *syntax.Node, t *schema.Type) (title string, edits []syntax.Edit, safe bool) {
	write := func(value any) string { return "Write " + node.Dialect().Render(value) }
	switch {
	case t.Shape == schema.List && node.Known() && fits(node, t.Elem) && !sharesNoField(node, t.Elem):
		if edits := spaceAfterDash(node); edits != nil {
			return `Put a space after the "-"`, edits, false
		}
		return "Make it a list", node.Dialect().Wrap(node), isOneItem(node) && hasOnlyFieldsOf(node, t.Elem)
	case node.Kind == syntax.List && (t.Shape == schema.Object || t.Shape == schema.Map) && node.Extra == nil:
		if len(node.Items) != 1 {
			return "Remove the dashes", removeDashes(node), false
		}
		// The keys stay in their column, which may not be that of entries that are printed beside them, or could not be read.
		return "Remove the dash", removeDashes(node), node.Complete() && !followsAction(node) && conforms(node.Items[0], t)
	case !node.Scalar():
	case t.Shape == schema.Object || t.Shape == schema.Map:
		return `Put a space after the ":"`, spaceAfterColon(node, t), false
	case node.Kind != syntax.String && (t.Shape == schema.String || t.Shape == schema.IntOrString && node.Kind == syntax.Bool):
		text := node.Span.Text()
		return write(text), node.Set(text), t.Format != "byte"
	case t.Shape == schema.Boolean && node.Kind == syntax.String:
		if lower := strings.ToLower(node.Text); lower == "true" || lower == "false" {
			return write(lower == "true"), node.Set(lower == "true"), true
		}
	case t.Shape == schema.Integer || t.Shape == schema.Number:
		// Base 0 reads "0644" as the file mode that it is meant to be.
		if number, err := strconv.ParseInt(node.Text, 0, 64); err == nil {
			return write(int(number)), node.Set(int(number)), strconv.FormatInt(number, 10) == node.Text
		}
	}
	return "", nil, false
}

// followsAction reports whether a template prints something between a key and its value.
func followsAction(node *syntax.Node) bool {
	key, value := node.KeySpan, node.Span
	return key.Source != nil && key.Source == value.Source && key.End < value.Start &&
		strings.Contains(key.Source.Text[key.End:value.Start], "{{")
}

// isOneItem reports whether a value in the place of a list can only be meant as its one item. An
// empty string may stand for no items, and separators, brackets or a dash for a list of their own.
func isOneItem(node *syntax.Node) bool {
	if !node.Scalar() {
		return len(node.Items) > 0
	}
	return node.Text != "" && !strings.ContainsAny(node.Text, " \t\n,;[]{}") && !startsWithLoneDash(node.Text)
}

func startsWithLoneDash(text string) bool {
	return strings.HasPrefix(text, "-") && !strings.HasPrefix(text, "--")
}

// spaceAfterDash repairs "-item" on lines of their own, which YAML reads as one string.
func spaceAfterDash(node *syntax.Node) (edits []syntax.Edit) {
	if !node.Scalar() || node.Style != syntax.Plain || node.Extra != nil || !startsItsLine(node.Span) {
		return nil
	}
	offset := node.Span.Start
	for line := range strings.Lines(node.Span.Text()) {
		item := strings.TrimLeft(line, " ")
		if strings.TrimSpace(item) != "" && !startsWithLoneDash(item) {
			return nil
		}
		if dash := offset + len(line) - len(item); startsWithLoneDash(item) && !strings.HasPrefix(item, "- ") {
			edits = append(edits, node.Span.Source.Span(dash, dash+1).Replace("- "))
		}
		offset += len(line)
	}
	return edits
}

func startsItsLine(span syntax.Span) bool {
	return strings.HasSuffix(strings.TrimRight(span.Source.Text[:span.Start], " "), "\n")
}

// spaceAfterColon repairs "key:value", which YAML reads as one string.
func spaceAfterColon(node *syntax.Node, t *schema.Type) []syntax.Edit {
	key, value, _ := strings.Cut(node.Text, ":")
	if node.Kind != syntax.String || node.Style != syntax.Plain || node.Extra != nil || node.Span.Text() != node.Text ||
		key == "" || value == "" || t.Shape != schema.Map && t.Field(key) == nil {
		return nil
	}
	// After the space, punctuation would start something other than text.
	if strings.ContainsAny(value[:1], "[]{},*&!|>'\"%@`#?:") || strings.HasPrefix(value+" ", "- ") {
		return nil
	}
	// On its parent's line the new key could not stand.
	if lead := strings.TrimRight(node.Span.Source.Text[:node.Span.Start], " -"); lead != "" && !strings.HasSuffix(lead, "\n") {
		return nil
	}
	return []syntax.Edit{node.Span.Replace(key + ": " + value)}
}

// adviseOnShape says how to write a value that no edit can repair, or returns "".
func adviseOnShape(p *rules.Pass, node *syntax.Node, t *schema.Type) string {
	holder := node.Container()
	switch {
	case t.Shape == schema.String && node.Kind == syntax.Mapping && p.Object.Origin == rules.Manifest:
		if holder.Kind == syntax.List || node.Style == syntax.Flow && node.Key != "matchLabels" {
			return "; if it is text, put it in quotes"
		}
		if node.Key == "matchLabels" {
			return fmt.Sprintf("; write the labels directly under %s", p.Name(holder))
		}
	case t.Shape == schema.Object && node.Scalar():
		if field := mainField(t, node); field != "" {
			return fmt.Sprintf("; give it under %q", p.Spell(holder, field))
		}
	case t.Shape == schema.Map && node.Kind == syntax.List && p.Object.Origin == rules.Manifest:
		return `; write "key: value" lines, with no dashes`
	case t.Shape == schema.List && t.Elem != nil && t.Elem.Field("name") != nil && t.Elem.Field("value") != nil:
		return `; give each item a "name" and a "value"`
	}
	return ""
}

// mainField returns the field that a lone value in the place of an object most likely stands for, or "".
func mainField(t *schema.Type, value *syntax.Node) string {
	if strings.ContainsAny(value.Text, "=: ") {
		return ""
	}
	var takers, required []string
	for _, field := range t.Fields {
		if field.Type.Shape != schema.Any && fits(value, field.Type) {
			takers = append(takers, field.Name)
			if field.Required {
				required = append(required, field.Name)
			}
		}
	}
	switch {
	case len(required) == 1:
		return required[0]
	case len(takers) == 1 && value.Kind != syntax.Bool:
		return takers[0]
	}
	return ""
}
