package report

import (
	"io"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"pulumi-k8s-lsp/internal/engine"
)

// WriteDiff writes a file's change as a unified diff, with masked values hidden on both sides.
func WriteDiff(out io.Writer, before, after *engine.Text, options Options) error {
	name, colours := Printable(before.Name), palette(options.Colour)
	lines := diff.Diff("a/"+name, []byte(shown(before, 0, len(before.Content))), "b/"+name, []byte(shown(after, 0, len(after.Content))))
	var written strings.Builder
	if len(lines) == 0 {
		written.WriteString("Only masked values change in " + name + "\n")
	}
	for line := range strings.Lines(string(lines)) {
		content := strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		safe := withoutControls(content)
		switch line[0] {
		case '+':
			safe = colours.paint(green, safe)
		case '-':
			safe = colours.paint(red, safe)
		}
		written.WriteString(safe + line[len(content):])
	}
	_, err := io.WriteString(out, written.String())
	return err
}
