// Package report writes a run in each output format. Whatever comes from a
// user's file stays text, and masked values stay out. It decides nothing.
package report

import (
	"bufio"
	"io"
	"maps"
	"slices"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/rules"
)

// Options adapt a report to where it goes.
type Options struct {
	Colour bool
	// Fixed is the number of findings that the run has repaired.
	Fixed int
	// Root is the folder that code hosts name files from, and Version is the program's.
	Root, Version string
	// FailOn is the mildest severity that fails the run.
	FailOn          rules.Severity
	FailOnUnchecked bool
}

// format writes a run.
type format func(out *bufio.Writer, run *engine.Run, options Options) error

var formats = map[string]format{
	"text":   writeText,
	"json":   writeJSON,
	"sarif":  writeSARIF,
	"github": writeGitHub,
	"gitlab": writeGitLab,
	"junit":  writeJUnit,
}

// Formats returns the names of the formats.
func Formats() []string { return slices.Sorted(maps.Keys(formats)) }

// Write writes a run in one of Formats.
func Write(out io.Writer, name string, run *engine.Run, options Options) error {
	buffered := bufio.NewWriter(out)
	if err := formats[name](buffered, run, options); err != nil {
		return err
	}
	return buffered.Flush()
}
