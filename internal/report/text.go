package report

import (
	"bufio"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/settings"
)

const (
	// excerptContext is how many bytes of a long line are shown on each side of a finding.
	excerptContext = 100
	maxKindsNamed  = 8
)

type textWriter struct {
	*bufio.Writer
	palette
	run    *engine.Run
	locate *locator
}

func writeText(out *bufio.Writer, run *engine.Run, options Options) error {
	w := textWriter{out, palette(options.Colour), run, newLocator(run)}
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
		w.line("%s %s%s", w.paint(dim, margin+" |"), strings.Repeat(" ", displayWidth(before)), w.paint(tone, strings.Repeat("^", max(displayWidth(marked), 1))))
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
	whole := func(offset int) int {
		for offset = min(max(offset, lineStart), lineEnd); offset > lineStart && offset < lineEnd && !utf8.RuneStart(text.Content[offset]); {
			offset--
		}
		return offset
	}
	start := whole(finding.Location.Start)
	end := whole(min(finding.Location.End, start+excerptContext))
	// Part of a masked value stands for all of it.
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

func (w textWriter) summary(fixed int) {
	run := w.run
	if kinds := uncheckedKinds(run); len(kinds) > 0 {
		w.line("%s not checked for want of a schema; pass the CRDs with --schemas PATH:", plural(run.UncheckedObjects(), "object"))
		for _, kind := range kinds[:min(len(kinds), maxKindsNamed)] {
			w.line("  %4d %s", kind.Objects, Printable(strings.TrimSpace(kind.APIVersion+" "+kind.Kind)))
		}
		if len(kinds) > maxKindsNamed {
			w.line("  and %s, which --output json lists", plural(len(kinds)-maxKindsNamed, "more kind"))
		}
	}
	for _, line := range AdviceLines(run.Advice) {
		w.line("%s", line)
	}
	if fixed > 0 {
		w.line("Fixed %s.", plural(fixed, "finding"))
	}
	if run.Baselined > 0 {
		w.line("The baseline holds back %s.", plural(run.Baselined, "finding"))
	}
	if len(run.Reports) == 0 {
		return
	}
	verdict := "No errors or warnings"
	if errors, warnings := run.Count(rules.Error), run.Count(rules.Warning); errors+warnings > 0 {
		verdict = plural(errors, "error") + " and " + plural(warnings, "warning")
	}
	w.line("%s in %s of %s.%s", w.paint(bold, verdict), plural(run.Objects, "object"), plural(len(run.Reports), "file"), fixAdvice(run))
}

func fixAdvice(run *engine.Run) string {
	safe, unsafe := 0, 0
	for _, finding := range run.Findings {
		// Nothing is fixed while the settings are in doubt.
		if settings.IsFile(finding.Location.Path) {
			return ""
		}
		if slices.ContainsFunc(finding.Fixes, func(fix rules.Fix) bool { return fix.Safe }) {
			safe++
		} else if len(finding.Fixes) > 0 {
			unsafe++
		}
	}
	switch {
	case safe > 0 && unsafe > 0:
		return fmt.Sprintf(" --fix repairs %d, and %d more with --unsafe-fixes.", safe, unsafe)
	case safe > 0:
		return fmt.Sprintf(" --fix repairs %d.", safe)
	case unsafe > 0:
		return fmt.Sprintf(" --fix --unsafe-fixes repairs %d.", unsafe)
	}
	return ""
}

func plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return strconv.Itoa(count) + " " + noun
}
