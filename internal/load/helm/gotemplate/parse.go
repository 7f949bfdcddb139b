// Package gotemplate evaluates Go templates as Helm does, and keeps for each piece of the output the place where it was written.
//
// Go's own engine gives no positions, knows no unknown values, and can be made to run for ever or out of memory.
// This one uses Go's parser and sprig's functions, within limits. It knows nothing of charts, and does no I/O.
package gotemplate

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"text/template/parse"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// Definition is a template that can be run: a file's own text, or what a define holds.
type Definition struct {
	Tree *parse.Tree
	// Text is all of the text that it was parsed from.
	Text Text
}

// Parsed is the definitions of one text, by name. The text's own has the name that it was parsed under.
type Parsed map[string]*Definition

// Parse returns the definitions of a text, or what Helm would refuse it for.
func Parse(name string, text Text) (Parsed, *Failure) {
	tree, trees := parse.New(name), map[string]*parse.Tree{}
	if _, err := tree.Parse(text.String, "", "", trees, functionNames()); err != nil {
		return nil, parseFailure(name, text, err)
	}
	parsed := make(Parsed, len(trees))
	for name, tree := range trees {
		parsed[name] = &Definition{tree, text}
	}
	return parsed, nil
}

var (
	parseError = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)^(\d+): (.*)`)
	})
	quotedWord = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`["'<]([^"'<>]+)["'>]`)
	})
)

// parseFailure finds the place of an error, of which Go gives only the line.
func parseFailure(name string, text Text, err error) *Failure {
	message, line := err.Error(), 1
	if parts := parseError().FindStringSubmatch(strings.TrimPrefix(message, "template: "+name+":")); parts != nil {
		line, _ = strconv.Atoi(parts[1])
		message, _, _ = strings.Cut(parts[2], " started at ")
	}
	start := 0
	for ; line > 1 && strings.Contains(text.String[start:], "\n"); line-- {
		start += strings.IndexByte(text.String[start:], '\n') + 1
	}
	content, _, _ := strings.Cut(text.String[start:], "\n")
	opening := max(strings.Index(content, "{{"), 0)
	start, content = start+opening, strings.TrimRight(content[opening:], " \r")
	failure, word := &Failure{Message: "Helm cannot parse this: " + message, IsUnfinished: message == "unexpected EOF"}, ""
	if quoted := quotedWord().FindStringSubmatch(message); quoted != nil {
		word = quoted[1]
	}
	switch {
	case strings.HasPrefix(message, "function "):
		failure.Message = "there is no function " + syntax.Quote(word)
		failure.Meant = nearestFunction(word)
	case strings.HasPrefix(message, "bad character") && word == "-":
		failure.Message = "a field's name cannot hold a dash; write it as in `index .Values \"log-level\"`"
		word = dashedField().FindString(content)
	case strings.HasPrefix(message, "undefined variable"):
		failure.Message = "no variable " + word + " is declared here"
	}
	if found := strings.Index(content, word); word != "" && found >= 0 {
		start, content = start+found, word
	}
	failure.At = text.SpanOf(start, start+len(content))
	return failure
}

var dashedField = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\.\w+(-\w+)+`)
})

func nearestFunction(name string) string {
	names := FunctionNames()
	if i := slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(name, other) }); i >= 0 {
		return names[i]
	}
	return rules.Nearest(name, names)
}

// Failure is why Helm would stop.
type Failure struct {
	At      syntax.Span
	Message string
	// Meant is what the text at At probably should be, or "".
	Meant string
	// Culprit is the written value that the template could not use, and Lack the key whose absence it stumbled on. Either may be nil.
	Culprit *syntax.Node
	Lack    *Lack
	// Caller is the outermost action, if the failure is within a named template.
	Caller syntax.Span
	// IsLimit means that we gave up, where Helm might go on.
	IsLimit bool
	// IsUnfinished means that the text ends within a block.
	IsUnfinished bool
}

// ActionAt returns the braces around a position in a definition's text.
func (d *Definition) ActionAt(position parse.Pos) syntax.Span {
	text, at := d.Text.String, int(position)
	end := len(text)
	if found := strings.Index(text[at:], "}}"); found >= 0 {
		end = at + found + len("}}")
	}
	return d.Text.SpanOf(max(strings.LastIndex(text[:at], "{{"), 0), end)
}

// NamesAt returns where each name of a chain of fields is written, without its dot. Go places a chain at its second name.
func (d *Definition) NamesAt(position parse.Pos, names []string) []syntax.Span {
	spans, at := make([]syntax.Span, len(names)), int(position)
	if len(names) > 1 && strings.HasSuffix(d.Text.String[:at], names[0]) {
		at -= len(names[0])
	}
	for i, name := range names {
		if strings.HasPrefix(d.Text.String[min(at, len(d.Text.String)):], ".") {
			at++
		}
		spans[i] = d.Text.SpanOf(at, at+len(name))
		at += len(name)
	}
	return spans
}
