package report

import (
	"bufio"
	"fmt"
	"strings"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/rules"
)

// writeGitHub writes workflow commands, which GitHub Actions turns into annotations.
func writeGitHub(out *bufio.Writer, run *engine.Run, options Options) error {
	w := textWriter{out, false, run, newLocator(run)}
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	for _, finding := range run.Findings {
		at := w.locate.place(finding.Location)
		file, _ := options.inRepository(finding.Location.Path)
		where := fmt.Sprintf("file=%s,line=%d,endLine=%d", Printable(property.Replace(file)), at.Start.Line, at.End.Line)
		// GitHub takes columns only within one line.
		if at.Start.Line == at.End.Line {
			where += fmt.Sprintf(",col=%d,endColumn=%d", at.Start.Column, at.End.Column)
		}
		level := [...]string{rules.Error: "error", rules.Warning: "warning", rules.Info: "notice", rules.Hint: "notice"}[finding.Severity]
		// The log shows only the message, so that names the place too.
		message := fmt.Sprintf("%s: %s [%s]", clickable(at), Printable(w.locate.message(finding)), finding.Rule.ID)
		w.line("::%s %s,title=%s::%s", level, where, finding.Rule.ID, strings.ReplaceAll(message, "%", "%25"))
	}
	w.summary(options.Fixed)
	return nil
}
