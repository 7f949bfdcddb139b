package install

import (
	"regexp"
	"strings"
	"sync"

	"pulumi-k8s-lsp/internal/load/helm/gotemplate"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/placeholder"
)

// detached returns a copy of some values that a chart may rearrange. What a tool will replace is unknown in it.
func detached(layer *syntax.Node) *syntax.Node {
	if layer == nil {
		return nil
	}
	own := layer.Clone()
	own.Key, own.KeySpan = "", syntax.Span{}
	own.Visit(hidePlaceholders)
	twins := map[*syntax.Source]*syntax.Source{}
	moveToTwin := func(at *syntax.Span) {
		if at.Source != nil && twins[at.Source] == nil {
			twin := *at.Source
			twin.Dialect = inPlace(twin.Path, twin.Dialect)
			twins[at.Source] = &twin
		}
		at.Source = twins[at.Source]
	}
	own.Visit(func(n *syntax.Node) {
		moveToTwin(&n.Span)
		moveToTwin(&n.KeySpan)
		n.Flags &^= syntax.Merged
		if n.Kind == syntax.Choice {
			n.Forget()
		}
		n.Extra = nil
		if n.Scalar() && !isLiteral(n) {
			n.Extend().Dialect = syntax.ReadOnly{}
		}
	})
	return own
}

var (
	// chartAction tells what a chart evaluates with tpl from the templates of other tools.
	chartAction = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\{\{[^}]*(\.(Release|Values|Chart)\b|(include|template) ")`)
	})
	variable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{[^}]*\}`) })
)

// hidePlaceholders keeps as much as is certain, since a chart skips every branch that rests on an unknown value.
func hidePlaceholders(n *syntax.Node) {
	if n.Kind == syntax.Mapping {
		placeholder.DropKeys(n)
	}
	if n.Kind != syntax.String || !placeholder.In(n.Text) {
		return
	}
	n.Text = variable().ReplaceAllString(n.Text, gotemplate.Random)
	// With no word or punctuation of its own, it may turn out to be a number, or nothing.
	isText := strings.Trim(n.Text, gotemplate.Random+"0123456789.- ") != ""
	if !isText || placeholder.In(n.Text) && !chartAction().MatchString(n.Text) {
		n.Forget()
	}
}

// isLiteral reports whether a scalar's text is its value, rather than code that computes it or a text that Helm converts.
func isLiteral(n *syntax.Node) bool {
	written := n.Span.Text()
	return written == n.Text || n.Kind == syntax.String && len(written) == len(n.Text)+2 && strings.Contains(written, n.Text)
}

func inPlace(file string, written syntax.Dialect) syntax.Dialect {
	switch {
	case written == nil:
		return nil
	case syntax.LanguageOf(file, "") == syntax.YAML:
		return syntax.InPlace{Written: written}
	}
	return literals{written: written, isTyped: syntax.LanguageOf(file, "") == syntax.Go}
}

// literals edits a program's keys and scalars by their text alone.
type literals struct {
	syntax.ReadOnly
	written syntax.Dialect
	// isTyped means that a value of another type needs that type's name too.
	isTyped bool
}

func (d literals) Render(value any) string { return d.written.Render(value) }

func (d literals) Set(scalar *syntax.Node, value any) []syntax.Edit {
	if _, isText := value.(string); d.isTyped && isText != (scalar.Kind == syntax.String) || d.Render(value) == "" {
		return nil
	}
	return []syntax.Edit{scalar.Span.Replace(d.Render(value))}
}

func (literals) Rename(entry *syntax.Node, field string) []syntax.Edit {
	written := entry.KeySpan.Text()
	if !strings.Contains(written, entry.Key) {
		return nil
	}
	return []syntax.Edit{entry.KeySpan.Replace(strings.Replace(written, entry.Key, field, 1))}
}
