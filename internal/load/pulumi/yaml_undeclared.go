package pulumi

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

var builtInVariables = []string{"cwd", "organization", "project", "rootDirectory", "stack"}

// undeclared returns the value of a name that the program does not define.
func (r *yamlReader) undeclared(written *syntax.Node, name string, steps []string, at syntax.Span) *syntax.Node {
	if name == "pulumi" && len(steps) == 1 {
		// A newer Pulumi may have more, so only a near miss is reported.
		if meant := rules.Nearest(steps[0], builtInVariables); meant != "" && !slices.Contains(builtInVariables, steps[0]) {
			r.note(nil, func(pass *rules.Pass) {
				pass.ReportAt(unknownReference, at.Location(), "pulumi has no %s; did you mean %q?", syntax.Quote(steps[0]), meant).
					Suggest("Change to "+meant, []syntax.Edit{at.Replace("${pulumi." + meant + "}")})
			})
		}
		return r.unknown(written, syntax.String, nil)
	}
	n := r.unknown(written, syntax.Unknown, nil)
	if !r.standalone || name == "pulumi" {
		return n
	}
	stacks, scope := r.project.settings(), r.scope
	secure, set := stacks.secure[name]
	if secure {
		return r.unknown(written, syntax.Unknown, &flow{secret: true})
	}
	// Broken text may have lost the definition.
	if set || stacks.environment || scope.Node.Is(syntax.Open) || len(stacks.stacks) == 0 && r.expectedOfStack(name) {
		return n
	}
	r.note(nil, func(pass *rules.Pass) {
		meant := ""
		if r.suggestions++; r.suggestions <= maxSuggestions {
			meant = rules.Nearest(name, slices.Sorted(maps.Keys(scope.Names)))
		}
		finding := pass.ReportAt(unknownReference, at.Location(), "no config, variable or resource is named %s", syntax.Quote(name))
		if len(stacks.stacks) == 0 {
			finding.As(rules.Warning).Message += ", unless a stack file that is not here sets it"
		}
		if meant != "" && strings.HasPrefix(at.Text(), "${"+name) {
			finding.Message += fmt.Sprintf("; did you mean %s?", syntax.Quote(meant))
			finding.Suggest("Change to "+meant, []syntax.Edit{at.Source.Span(at.Start+len("${"), at.Start+len("${"+name)).Replace(meant)})
		} else if len(steps) > 0 {
			finding.Message += "; declare it, or correct the name"
		} else {
			finding.Message += `; declare it, or write "$${" to keep it as text`
		}
		// A path, or a whole value, is meant as a reference more likely than as a shell's variable.
		if len(steps) == 0 && (at.Text() != written.Text || name == strings.ToUpper(name)) {
			finding.Suggest("Escape it", escapeReference(at))
		}
	})
	return n
}

// expectedOfStack reports whether a name is plainly left to a stack: another package's setting, or one that a template asks for.
func (r *yamlReader) expectedOfStack(name string) bool {
	pkg, key, qualified := strings.Cut(name, ":")
	if qualified && pkg == strings.ToLower(pkg) && key != "" && unicode.IsLetter(rune(key[0])) {
		return true
	}
	template := field(r.projectFile, "template")
	return template.Get("config").Entry(name) != nil || template != nil && (name == "PROJECT" || name == "DESCRIPTION")
}

// maxSuggestions bounds the searches for a name that was meant.
const maxSuggestions = 100

// escapeReference returns the edits that make plain text of a reference.
func escapeReference(reference syntax.Span) []syntax.Edit {
	if !strings.HasPrefix(reference.Text(), "${") {
		return nil
	}
	return []syntax.Edit{reference.Source.Span(reference.Start, reference.Start).Replace("$")}
}
