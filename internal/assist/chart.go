package assist

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"pulumi-k8s-lsp/internal/load/helm"
	"pulumi-k8s-lsp/internal/load/helm/gotemplate"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/secrecy"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// chart returns nil unless the document is a chart's template or values file.
func (d Document) chart() *helm.View { return helm.ViewOf(d.Known.Files, d.Path, d.Text) }

// chartSymbolAt returns the value, built-in or named template under the cursor.
func (p *parsed) chartSymbolAt(offset int) *symbol {
	view := p.chart()
	if view == nil {
		return nil
	}
	name, _ := view.NameAt(offset)
	if name == nil {
		return nil
	}
	found := &symbol{name: name.Last(), fixed: "a chart's values and templates may be used where it is installed, so they are not renamed"}
	for _, at := range view.Definitions(name) {
		found.definitions = append(found.definitions, occurrence{Location: at})
	}
	for _, at := range view.Uses(name) {
		found.uses = append(found.uses, occurrence{Location: at})
	}
	return found
}

// hoverInChart describes a name in an action, or a value and the field that it feeds. It returns nil elsewhere.
func (d Document) hoverInChart(offset int) *Hover {
	view := d.chart()
	var at spot
	if view == nil && d.mayHoldValues() || view != nil && view.IsValues() {
		at = d.parse(offset).at(offset)
	}
	if view == nil {
		view = d.installAt(at)
	}
	if view == nil {
		return nil
	}
	hover := &Hover{}
	name, place := view.NameAt(offset)
	if name != nil {
		hover.Location, hover.Prose = place, describeName(name)
	}
	if name != nil && view.IsValues() {
		object, node := view.Destination(d.Engine.Catalog, at.node)
		if _, field := d.typeOf(object, node); field != nil {
			owner, _ := d.typeOf(object, fieldOwner(node))
			hover.Prose = paragraphs(hover.Prose, describeField(d.kindOf(object), owner, field))
		}
	}
	if hover.Plain == "" {
		return nil
	}
	return hover
}

func describeName(name *helm.Name) Prose {
	heading := code("." + strings.Join(name.Steps, "."))
	switch name.Kind {
	case helm.TemplateName:
		heading = joined(" ", words("The template"), code(name.Last()))
	case helm.FunctionName:
		heading = code(gotemplate.Signature(name.Last()))
	case helm.ValueName:
		if shown := showDefault(name); shown != "" {
			heading = paragraphs(heading, labelled("Default", shown))
		}
	case helm.BuiltInName:
	}
	return paragraphs(heading, words(secrecy.Redact(name.Doc)))
}

// credential matches the names of values that must not show on a screen unasked.
var credential = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)pass(word|wd|phrase)|token|credential|(api|access|private|secret).?key|secret\b`)
})

// showDefault returns a value's default in a few words, or "".
func showDefault(name *helm.Name) string {
	switch value := name.Default; {
	case value == nil:
		return ""
	case value.Kind == syntax.Mapping && len(value.Items) > 0:
		var keys []string
		for _, entry := range value.Items {
			keys = append(keys, entry.Key)
		}
		return "{" + rules.Shorten(strings.Join(keys, ", "), maxShown) + "}"
	case value.Kind == syntax.List && len(value.Items) > 0:
		return "[…]"
	case value.Filled() && value.Kind != syntax.Bool && credential().MatchString(strings.Join(name.Steps, ".")):
		return ""
	default:
		return rules.Shorten(secrecy.Redact(gotemplate.Encode(gotemplate.ValueOf(value).Data)), maxShown)
	}
}

// maxShown bounds a value in a hover or a hint, in characters.
const maxShown = 60

// completeInChart answers within an action, in a values file, and among an install's values.
func (d Document) completeInChart(offset int) (found []Completion, answered bool) {
	view := d.chart()
	if view == nil && d.mayHoldValues() {
		if c := d.cursorAt(offset); c != nil {
			if view = d.installAt(c.spot); view != nil {
				return d.completeValues(view, c, offset), true
			}
		}
	}
	if view == nil {
		return nil, false
	}
	if view.IsValues() {
		return d.completeValues(view, d.cursorAt(offset), offset), true
	}
	names, word, inAction := view.Offers(offset)
	for _, name := range names {
		completion := Completion{
			Label: name.Last(), Kind: FieldCompletion, Replace: word, Snippet: escapeSnippet(name.Last()), Plain: name.Last(),
		}
		switch name.Kind {
		case helm.FunctionName:
			completion.Kind = FunctionCompletion
		case helm.TemplateName:
			completion.Kind = NameCompletion
		case helm.ValueName, helm.BuiltInName:
			completion.Detail = showDefault(name)
		}
		completion.Doc = func() Prose { return describeName(name) }
		found = append(found, completion)
	}
	return found, inAction
}

// completeValues offers the chart's own keys, and what the field that a value feeds would take.
func (d Document) completeValues(view *helm.View, c *cursor, offset int) (found []Completion) {
	if c == nil {
		return nil
	}
	written := c.node
	if c.onKey {
		step, _ := c.indentation()
		for _, name := range view.KeysFor(written.Container()) {
			opening := ": "
			if name.Default != nil && name.Default.Kind.IsCollection() && written.Container().Style == syntax.Block {
				opening = ":\n" + strings.Repeat(" ", step)
			}
			completion := c.offerKey(name.Last(), "", opening)
			completion.Continue = completion.Continue && opening != ": "
			completion.Detail, completion.Doc = showDefault(name), func() Prose { return describeName(name) }
			found = append(found, completion)
		}
	}
	c.object, c.node = view.Destination(d.Engine.Catalog, written)
	if c.node == nil || c.onKey && c.node.Key != probe {
		return found
	}
	if !c.onKey {
		return c.filtered(c.values(c.node), offset)
	}
	c.node.Container().Style = written.Container().Style
	typed := c.keys()
	found = slices.DeleteFunc(found, func(own Completion) bool {
		return slices.ContainsFunc(typed, func(field Completion) bool { return field.Label == own.Label })
	})
	return c.filtered(append(typed, found...), offset)
}

// parseValues reads a values file as plain YAML, though it is no manifest.
func (p *parsed) parseValues() {
	p.source = &syntax.Source{Path: p.Path, Text: p.Text, Dialect: yaml.DialectOf(p.Text)}
	p.roots = yaml.Parse(p.source, rules.ManifestOptions).Roots
}

// InlayHint is a note that an editor shows within the text.
type InlayHint struct {
	Offset int
	Label  string
}

var secretKind = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^kind:\s*["']?Secret\b`)
})

// InlayHints returns what each action of a template prints with the chart's defaults, if that fits on a line and is no secret.
func (d Document) InlayHints() (hints []InlayHint) {
	view := d.chart()
	if view == nil || secretKind().MatchString(d.Text) {
		return nil
	}
	for _, printed := range view.Printouts(d.Engine.Catalog) {
		action, label := printed.Action, strings.TrimSpace(strings.Join(printed.Texts, ", "))
		// The line above names an environment variable.
		context := d.Text[lineAbove(d.Text, action.Start):action.End]
		if label != "" && !strings.ContainsAny(label, "\r\n") &&
			!credential().MatchString(context) && !strings.Contains(context, "b64enc") {
			hints = append(hints, InlayHint{action.End, rules.Shorten(secrecy.Redact(label), maxShown)})
		}
	}
	return hints
}

// lineAbove returns the start of the line before that of an offset.
func lineAbove(text string, offset int) int {
	own := max(strings.LastIndexByte(text[:offset], '\n'), 0)
	return strings.LastIndexByte(text[:own], '\n') + 1
}
