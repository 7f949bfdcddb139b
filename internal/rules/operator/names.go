package operator

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

const (
	// maxName leaves room for "-workspace" and a revision hash in a pod's label.
	maxName = 42
	// relaxedServiceNames is the first release in which a Service's name may start with a digit.
	relaxedServiceNames schema.Release = 36
)

func (w *workspace) checkName() {
	name := w.pass.Object.Root.At("metadata", "name")
	switch text, _ := name.Str(); {
	case name != nil && len(name.Text) > maxName && w.adoptNameLimit(name):
	case strings.Contains(text, "."):
		report(w.pass, objectNameInvalid, name,
			"the operator names a Service after %s, and that name cannot hold a dot, so no workspace pod is created; rename the %s",
			name.Show(), w.pass.Object.Kind)
	case len(text) > maxName:
		report(w.pass, objectNameInvalid, name,
			"this name has %d characters, and above %d the workspace pod gets a label that is too long and is never created; shorten it",
			len(text), maxName)
	case text != "" && isNumber(text[:1]) && w.pass.Release < relaxedServiceNames:
		report(w.pass, objectNameInvalid, name,
			"the operator names a Service after %s, and Kubernetes %s refuses one that starts with a digit; start with a letter",
			name.Show(), w.pass.Release).
			As(rules.Warning)
	}
}

// adoptNameLimit gives this rule's id to the CRD's own refusal of a long name, and reports whether there is one.
func (w *workspace) adoptNameLimit(name *syntax.Node) bool {
	for _, finding := range w.pass.Findings() {
		if finding.Severity == rules.Error && finding.Location == name.Mention().Location() {
			finding.Rule = objectNameInvalid
			return true
		}
	}
	return false
}

func (w *workspace) checkStackName(state backend) {
	name := w.stack.Get("stack")
	text, known := name.Str()
	if !known {
		return
	}
	const fails = "so selecting the stack fails"
	parts := strings.Split(text, "/")
	own := parts[min(1, len(parts)-1):]
	switch invalid := slices.IndexFunc(own, isInvalidStackPart); {
	case len(parts) > 3 || len(parts) > 1 && parts[0] == "":
		report(w.pass, stackNameInvalid, name, "stack %s is not name, org/name or org/project/name, %s", name.Show(), fails)
	case invalid >= 0:
		report(w.pass, stackNameInvalid, name, "%s is not 1 to 100 letters, digits, dashes, underscores and dots, %s",
			syntax.Quote(own[invalid]), fails)
	case len(parts) > 1 && state.diy && parts[0] != "organization":
		report(w.pass, stackNameInvalid, name, "outside Pulumi Cloud the organization is always \"organization\", not %s, %s",
			syntax.Quote(parts[0]), fails).
			See(nameOf(state.entry), "the backend is set here").SuggestValue(name, "organization/"+strings.Join(own, "/"))
	}
	program := w.program().Get("name")
	if project, _ := program.Str(); project != "" && len(parts) == 3 && parts[1] != project {
		report(w.pass, stackProjectMismatch, name, "the project is named after Program %s, so Pulumi refuses a stack of project %s",
			program.Show(), syntax.Quote(parts[1])).
			See(program, "the Program is named here").SuggestValue(name, parts[0]+"/"+project+"/"+parts[2])
	}
}

func isInvalidStackPart(part string) bool {
	return part == "" || len(part) > 100 || strings.ContainsFunc(part, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune("_.-", r)
	})
}
