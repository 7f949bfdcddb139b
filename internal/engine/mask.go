package engine

import (
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// maskBrokenSecret masks a Secret that has syntax problems by its text, since
// its tree may lack some values: every line but for a key that opens it.
func maskBrokenSecret(source *syntax.Source, stretch yaml.Part) (masked []syntax.Location) {
	text := source.Text[stretch.Start:stretch.End]
	bare := strings.NewReplacer(" ", "", "\t", "", `"`, "", "'", "").Replace(text)
	if !strings.Contains(bare, "kind:Secret") {
		return nil
	}
	start := stretch.Start
	for line := range strings.Lines(text) {
		content := strings.TrimRight(line, " \t\r\n")
		value := strings.TrimLeft(content, " \t")
		key, rest, isEntry := strings.Cut(value+" ", ": ")
		if isEntry && !strings.ContainsAny(key, " {[") {
			value = strings.TrimSpace(rest)
		}
		if value != "" && value != "---" && key != "apiVersion" && key != "kind" {
			masked = append(masked, syntax.Location{Path: source.Path, Start: start + len(content) - len(value), End: start + len(content)})
		}
		start += len(line)
	}
	return masked
}
