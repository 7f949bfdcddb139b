// Package expression holds what the checks of CEL in built-in objects share:
// the environment of a release, and the reporting of a compiler's complaint.
//
// It knows no kind, and never evaluates an expression.
package expression

import (
	"embed"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apiserver/pkg/cel/environment"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// Invalid is an expression that the server cannot compile.
var Invalid = expect.ErrorRule("invalid-expression")

//go:embed pages
var pages embed.FS

// Set holds the rule. It has no checks.
var Set = rules.Set{Rules: []*rules.Rule{Invalid}, Pages: pages}

// Environment returns the libraries that a release offers to new expressions.
// They are those of the release before it, so that a cluster can roll back.
func Environment(release schema.Release) *environment.EnvSet {
	return environment.MustBaseEnvSet(version.MajorMinor(1, uint(release-1)))
}

// PerRelease builds a value on first use, once for each release.
type PerRelease[T any] struct {
	values [schema.Newest - schema.Oldest + 1]struct {
		once  sync.Once
		value T
	}
}

// Get returns the release's value, calling build if there is none yet.
func (r *PerRelease[T]) Get(release schema.Release, build func(*environment.EnvSet) T) T {
	slot := &r.values[release-schema.Oldest]
	slot.once.Do(func() { slot.value = build(Environment(release)) })
	return slot.value
}

var firstIssue = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`ERROR: <input>:(-?\d+):(\d+): (.*)`)
})

// Report reports the first problem in a compiler's text, at the characters that it names.
func Report(p *rules.Pass, node *syntax.Node, complaint string) {
	if node.Is(syntax.Sensitive) {
		p.ReportKey(Invalid, node, "%s does not compile", p.Name(node))
		return
	}
	issue := firstIssue().FindStringSubmatch(complaint)
	if issue == nil {
		first, _, _ := strings.Cut(complaint, "\n")
		p.Report(Invalid, node, "%s %s", p.Name(node), first)
		return
	}
	line, _ := strconv.Atoi(issue[1])
	column, _ := strconv.Atoi(issue[2])
	problem, _, _ := strings.Cut(strings.TrimSuffix(issue[3], " (in container '')"), " expecting {")
	p.ReportSpan(Invalid, node, locate(node, line, column), "%s does not compile: %s", p.Name(node), problem)
}

// locate finds the word at a place in the expression, or falls back on the
// whole value where escapes or folding make its text differ from the source.
func locate(node *syntax.Node, line, column int) syntax.Span {
	lines := strings.Split(node.Text, "\n")
	if line < 1 || line > len(lines) || column < 1 || column > utf8.RuneCountInString(lines[line-1]) {
		return node.Mention()
	}
	text, written := strings.TrimSpace(lines[line-1]), node.Span.Text()
	offset := len(string([]rune(lines[line-1])[:column-1])) - strings.Index(lines[line-1], text)
	if strings.Count(written, text) != 1 || offset < 0 || offset >= len(text) {
		return node.Mention()
	}
	start, end := wordAt(text, offset)
	at := node.Span
	at.Start += strings.Index(written, text) + start
	at.End = at.Start + end - start
	return at
}

// wordAt returns the word that starts at offset. The compiler points at a call
// by its parenthesis, for which it returns the function's name.
func wordAt(text string, offset int) (start, end int) {
	inWord := func(i int) bool { return i >= 0 && i < len(text) && (expect.Alphanumeric(text[i]) || text[i] == '_') }
	if text[offset] == '(' && inWord(offset-1) {
		for start = offset; inWord(start - 1); {
			start--
		}
		return start, offset
	}
	_, length := utf8.DecodeRuneInString(text[offset:])
	for end = offset + length; inWord(end); {
		end++
	}
	return offset, end
}
