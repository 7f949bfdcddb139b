package main

import (
	"io"
	"regexp"
	"strings"
	"text/tabwriter"

	"pulumi-k8s-lsp/internal/report"
)

// printUntrusted prints untrusted text. It breaks up a leading "::", which a CI runner would take for a command.
func printUntrusted(out io.Writer, text string) error {
	_, err := io.WriteString(out, regexp.MustCompile(`(?m)^([\s\pZ]*):(:)`).ReplaceAllString(text, "$1: $2"))
	return err
}

// table aligns cells in columns. They may hold untrusted text.
func table(indent string, rows [][]string) string {
	var padded, trimmed strings.Builder
	columns := tabwriter.NewWriter(&padded, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for _, cell := range row {
			// Writes to a strings.Builder do not fail.
			_, _ = io.WriteString(columns, report.Printable(cell)+"\t")
		}
		_, _ = io.WriteString(columns, "\n")
	}
	_ = columns.Flush()
	for line := range strings.Lines(padded.String()) {
		trimmed.WriteString(indent + strings.TrimRight(line, " \n") + "\n")
	}
	return trimmed.String()
}

// wrap breaks a description's long lines between words, and keeps each line's indentation.
func wrap(description string) string {
	const width = 100
	var out strings.Builder
	for line := range strings.Lines(strings.TrimSpace(description)) {
		line = report.Printable(strings.TrimRight(line, " \r\n"))
		indent := "  " + line[:len(line)-len(strings.TrimLeft(line, " "))]
		column := 0
		for word := range strings.FieldsSeq(line) {
			separator := " "
			if column == 0 {
				separator, column = indent, len(indent)
			} else if column+1+len(word) > width {
				separator, column = "\n"+indent, len(indent)
			} else {
				column++
			}
			out.WriteString(separator + word)
			column += len(word)
		}
		out.WriteString("\n")
	}
	return out.String()
}
