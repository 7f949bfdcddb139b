package report

import (
	"fmt"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
)

// captions say what the word after a code block's language means.
var captions = map[string]string{"bad": "Wrong", "good": "Right", "both": "In both cases"}

// RulePage returns a rule's page as Markdown for readers: with the rule's
// severity and group, and with captions in place of the words that mark its examples.
func RulePage(rule *rules.Rule, page string) string {
	var out strings.Builder
	fmt.Fprintf(&out, "# %s\n\nSeverity: %s. Group: %s.\n", rule.ID, rule.Severity, rule.Group)
	_, body, _ := strings.Cut(page, "\n")
	for line := range strings.Lines(body) {
		if words := strings.Fields(line); strings.HasPrefix(line, "```") && len(words) > 1 && captions[words[1]] != "" {
			out.WriteString(captions[words[1]])
			if len(words) > 2 {
				fmt.Fprintf(&out, ", `%s`", words[2])
			}
			line = ":\n\n" + words[0] + "\n"
		}
		out.WriteString(line)
	}
	return out.String()
}
