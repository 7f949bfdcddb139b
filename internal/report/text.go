package report

import (
	"bufio"
	"context"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/parallel"
	"pulumi-k8s-lsp/internal/rules"
)

// excerptContext is how many bytes of a long line are shown on each side of a finding.
const excerptContext = 100

type textWriter struct {
	*bufio.Writer
	palette
	run    *engine.Run
	locate *locator
}

func writeText(out *bufio.Writer, run *engine.Run, options Options) error {
	w := textWriter{out, palette(options.Colour), run, newLocator(run)}
	// Finding the secrets in a file is most of the work, and each text keeps its result.
	parallel.Each(context.Background(), len(run.Findings), func(i int) {
		if text := run.Texts[run.Findings[i].Location.Path]; text != nil {
			text.Hidden()
		}
	})
	for _, finding := range run.Findings {
		w.finding(finding)
	}
	w.summary(options.Fixed)
	return nil
}

// line writes one line. The writer keeps its first error for Flush.
func (w textWriter) line(format string, args ...any) { _, _ = fmt.Fprintf(w, format+"\n", args...) }

func (w textWriter) finding(finding *rules.Finding) {
	at := w.locate.place(finding.Location)
	tone := [...]string{rules.Error: red, rules.Warning: yellow, rules.Info: blue, rules.Hint: blue}[finding.Severity]
	w.line("%s %s %s %s", w.paint(bold, clickable(at)+":"), w.paint(tone, finding.Severity.String()+":"),
		Printable(finding.Message), w.paint(dim, "["+finding.Rule.ID+"]"))

	number := strconv.Itoa(at.Start.Line)
	margin := strings.Repeat(" ", max(len(number), 4))
	if before, marked, after := w.excerpt(finding, at.Start.Line); before+marked+after != "" {
		w.line("%s %s", w.paint(dim, margin[len(number):]+number+" |"), before+marked+after)
		carets := strings.Repeat("^", max(displayWidth(marked), 1))
		w.line("%s %s%s", w.paint(dim, margin+" |"), strings.Repeat(" ", displayWidth(before)), w.paint(tone, carets))
	}
	if template := w.locate.template(finding.Location); template != "" {
		w.line("%s %s %s", margin, w.paint(dim, "= from"), Printable(template))
	}
	for _, related := range finding.Related {
		w.line("%s %s %s: %s", margin, w.paint(dim, "= see"), clickable(w.locate.place(related.Location)), Printable(related.Message))
	}
	if fixes := showableFixes(w.run, finding); len(fixes) > 0 {
		label := "= unsafe fix:"
		if fixes[0].Safe {
			label = "= fix:"
		}
		w.line("%s %s %s", margin, w.paint(dim, label), Printable(fixes[0].Title))
	}
	w.line("")
}

func clickable(at place) string {
	name := Printable(at.File)
	// A CI runner would take a line that starts with "::" for a command.
	if strings.HasPrefix(strings.TrimSpace(name), "::") {
		name = "./" + name
	}
	return fmt.Sprintf("%s:%d:%d", name, at.Start.Line, at.Start.Column)
}

// excerpt returns the finding's first line, in three pieces around what it marks.
func (w textWriter) excerpt(finding *rules.Finding, line int) (before, marked, after string) {
	text := w.run.Texts[finding.Location.Path]
	lineStart, lineEnd := w.locate.lines(finding.Location.Path).bounds(line)
	// whole moves an offset into the line, and to the start of a character.
	whole := func(offset int) int {
		offset = min(max(offset, lineStart), lineEnd)
		for offset > lineStart && offset < lineEnd && !utf8.RuneStart(text.Content[offset]) {
			offset--
		}
		return offset
	}
	start := whole(finding.Location.Start)
	end := whole(min(finding.Location.End, start+excerptContext))
	// A finding on part of a masked value marks the whole value.
	if masks := masksIn(text, start, max(end, start+1)); len(masks) > 0 {
		start, end = whole(min(start, masks[0].Start)), whole(max(end, masks[len(masks)-1].End))
	}
	from, to := whole(start-excerptContext), whole(end+excerptContext)
	before, marked, after = Printable(shown(text, from, start)), Printable(shown(text, start, end)), Printable(shown(text, end, to))
	if from > lineStart {
		before = "…" + before
	}
	if to < lineEnd {
		after += "…"
	}
	return before, marked, after
}
