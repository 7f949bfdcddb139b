package custom

import (
	"strings"
	"unicode"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/conform"
	"pulumi-k8s-lsp/internal/syntax"
)

func (r *resource) name(n *syntax.Node) string { return conform.Subject(r.Pass, n) }

// report is Report, but puts a finding about the whole object on its kind.
func (r *resource) report(rule *rules.Rule, n *syntax.Node, format string, args ...any) *rules.Finding {
	if n == r.Object.Root {
		return r.ReportSpan(rule, n, r.Object.Heading(), format, args...)
	}
	return r.Report(rule, n, format, args...)
}

// shortenMessage makes a schema author's text fit in a message.
func shortenMessage(text string) string {
	const limit = 300
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	return rules.Shorten(strings.Join(words, " "), limit)
}
