package structure

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

func checkValue(p *rules.Pass, at rules.Typed, field *schema.Field) {
	node, t := at.Node, at.Type
	switch {
	case node.Is(syntax.Invalid):
	case at.Dropped && !at.Decoded:
		// Of a custom resource's discarded status the server looks only at the keys.
	case node.Kind == syntax.Null:
		checkNullItem(p, at)
	case !fits(node, t):
		// A collection among a map's plain values may be a misplaced field, which checkMappings decides.
		if field != nil || !isStrayInMap(node, t) {
			reportWrongType(p, node, t)
		}
	case field != nil && field.Gate != "" && !at.Dropped && p.Object.KeepsGated(node):
		if !node.Empty() {
			p.ReportKey(disabledField, node, "in Kubernetes %s the CronJob keeps %s, but its Jobs lose it unless the cluster enables the feature gate %s", p.Release, p.Name(node), field.Gate)
		}
		if node.Scalar() {
			checkScalar(p, at)
		}
	case field != nil && field.Gate != "" && !at.Dropped:
		if !node.Empty() {
			p.ReportKey(disabledField, node, "Kubernetes %s silently drops %s unless the cluster enables the feature gate %s", p.Release, p.Name(node), field.Gate)
		}
		if at.Dropped = true; node.Scalar() {
			checkScalar(p, at)
		}
	case t.Shape == schema.Any:
		node.Visit(func(below *syntax.Node) {
			if below != node {
				checkConvertedKey(p, below)
			}
		})
	case node.Scalar():
		checkScalar(p, at)
	case node.Kind == syntax.List && !at.Dropped:
		checkSplitItems(p, node, t.Elem)
	}
}

// checkNullItem treats a null list item as the server does: a Go type reads its zero value, and a CRD refuses it.
func checkNullItem(p *rules.Pass, at rules.Typed) {
	node, t := at.Node, at.Type
	switch list := node.Container(); {
	case list == nil || list.Kind != syntax.List || t.Nullable || t.Shape == schema.Any:
	case p.Object.Origin != rules.Manifest:
		node.Forget()
	case !at.Decoded:
		p.Report(WrongType, node, "an item of %s must be %s, but is empty", p.Name(node), describeShape(t)).
			Suggest("Remove the item", list.Dialect().Remove(node))
		node.Mark(syntax.Invalid)
	case t.Shape == schema.Object:
		node.Kind = syntax.Mapping
	case t.Shape == schema.String:
		node.Kind = syntax.String
	case t.Shape == schema.Integer:
		node.Kind, node.Text = syntax.Int, "0"
	}
}

// fits reports whether the node may have the type's shape.
func fits(node *syntax.Node, t *schema.Type) bool {
	kind := node.Kind
	if kind == syntax.Unknown && node.Extra != nil {
		kind = node.Extra.Type
	}
	if t == nil || t.Shape == schema.Any {
		return true
	}
	switch kind {
	case syntax.Mapping:
		return t.Shape == schema.Object || t.Shape == schema.Map
	case syntax.List:
		return t.Shape == schema.List
	case syntax.Bool:
		return t.Shape == schema.Boolean
	case syntax.String:
		return t.Shape == schema.String || t.Shape == schema.IntOrString || t.Shape == schema.Quantity
	case syntax.Int:
		return t.Shape == schema.Number || t.Shape == schema.Quantity || t.Shape == schema.Integer || t.Shape == schema.IntOrString
	case syntax.Float:
		number, _ := node.Number()
		return t.Shape == schema.Number || t.Shape == schema.Quantity ||
			(t.Shape == schema.Integer || t.Shape == schema.IntOrString) && number == math.Trunc(number)
	}
	return true
}

func isStrayInMap(node *syntax.Node, t *schema.Type) bool {
	return node.Parent != nil && node.Parent.Kind == syntax.Mapping && (node.Kind == syntax.Mapping || node.Kind == syntax.List) &&
		t.Shape != schema.Object && t.Shape != schema.Map && t.Shape != schema.List
}

func describeShape(t *schema.Type) string {
	return [...]string{
		schema.Any: "a value", schema.Object: "a mapping", schema.Map: "a mapping", schema.List: "a list",
		schema.String: "a string", schema.Integer: "a whole number", schema.Number: "a number", schema.Boolean: "true or false",
		schema.IntOrString: "a whole number or a string", schema.Quantity: "a quantity such as 500m or 1Gi",
	}[t.Shape]
}

func reportWrongType(p *rules.Pass, node *syntax.Node, t *schema.Type) {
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
	if safe {
		finding.Fix(title, edits)
	} else {
		finding.Suggest(title, edits)
	}
	node.Mark(syntax.Invalid)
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
		// A string with spaces or commas may be meant as several items.
		return "Make it a list", node.Dialect().Wrap(node), !strings.ContainsAny(node.Text, " ,") && hasOnlyFieldsOf(node, t.Elem)
	case node.Kind == syntax.List && (t.Shape == schema.Object || t.Shape == schema.Map) && node.Extra == nil:
		if len(node.Items) != 1 {
			return "Remove the dashes", removeDashes(node), false
		}
		return "Remove the dash", removeDashes(node), conforms(node.Items[0], t)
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

func hasOnlyFieldsOf(node *syntax.Node, t *schema.Type) bool {
	return t == nil || t.Shape != schema.Object ||
		node.Filled() && !slices.ContainsFunc(node.Items, func(entry *syntax.Node) bool { return t.Field(entry.Key) == nil })
}

func checkConvertedKey(p *rules.Pass, entry *syntax.Node) {
	if !entry.Is(syntax.ConvertedKey) {
		return
	}
	if written := entry.KeySpan.Text(); written != entry.Key && !strings.HasPrefix(written, "*") {
		p.ReportKey(convertedKey, entry, "YAML turns the key %s into %q; put it in quotes to keep it", written, entry.Key).
			Suggest("Quote the key", entry.Container().Dialect().Rename(entry, written))
	}
}
