package helm

import (
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/rules/apiserver/metadata"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// checkName reports a name that is wrong whatever its actions print.
func checkName(p *rules.Pass, root *syntax.Node) {
	object := p.Object
	if object.Origin != rules.Template {
		return
	}
	name := root.Get("metadata").Entry("name")
	if name == nil || name.Known() {
		return
	}
	sample, ok := withLetters(strings.Trim(name.Text, `"'`))
	if !ok {
		return
	}
	group, _ := schema.SplitAPIVersion(object.APIVersion)
	if problem := metadata.NameProblem(group, object.Kind, sample, p.Release); strings.HasPrefix(problem, "cannot hold") {
		p.Report(expect.InvalidName, name, "whatever the actions print, this name %s", problem)
	}
}

// withLetters puts a letter in each action's place. It fails if there is none, or the rest is more than words.
func withLetters(text string) (string, bool) {
	parts := strings.Split(text, "{{")
	for i, part := range parts[1:] {
		action, rest, closed := strings.Cut(part, "}}")
		// A comment or a string may go on after what looks like the end.
		if !closed || strings.Contains(action, "/*") || strings.Contains(action, "`") || strings.Count(action, `"`)%2 != 0 {
			return "", false
		}
		parts[i+1] = rest
	}
	sample := strings.Join(parts, "a")
	return sample, len(parts) > 1 && strings.Trim(strings.ToLower(sample), "abcdefghijklmnopqrstuvwxyz0123456789-._") == ""
}
