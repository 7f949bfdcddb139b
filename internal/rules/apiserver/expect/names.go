package expect

import (
	"strconv"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// DNSLabel requires up to 63 lowercase letters, digits and dashes.
func DNSLabel(p *rules.Pass, node *syntax.Node) { Name(p, node, DNSLabelProblem) }

// DNS1035Label requires a DNS label that starts with a letter.
func DNS1035Label(p *rules.Pass, node *syntax.Node) { Name(p, node, DNS1035LabelProblem) }

// DNSSubdomain demands DNS labels joined by dots, up to 253 characters.
func DNSSubdomain(p *rules.Pass, node *syntax.Node) { Name(p, node, DNSSubdomainProblem) }

// QualifiedName requires the form of a label key: name or example.com/name.
func QualifiedName(p *rules.Pass, node *syntax.Node) { Name(p, node, QualifiedNameProblem) }

// DriverName requires the name of a CSI or device driver.
func DriverName(p *rules.Pass, node *syntax.Node) { Name(p, node, DriverNameProblem) }

// ConfigKey requires a key of a ConfigMap or Secret.
func ConfigKey(p *rules.Pass, node *syntax.Node) { Name(p, node, ConfigKeyProblem) }

// LabelKey requires a string that names a label.
func LabelKey(p *rules.Pass, node *syntax.Node) { Valid(p, InvalidLabel, node, QualifiedNameProblem) }

// LabelValue requires the value of a label.
func LabelValue(p *rules.Pass, node *syntax.Node) { Valid(p, InvalidLabel, node, LabelValueProblem) }

// Labels requires valid keys and values in a map of labels.
func Labels(p *rules.Pass, node *syntax.Node) {
	for _, label := range node.Entries() {
		ValidKey(p, InvalidLabel, label, QualifiedNameProblem)
		if text, ok := label.Str(); ok {
			if wrong := LabelValueProblem(text); wrong != "" {
				p.Report(InvalidLabel, label, "value %s of label %s %s", label.Show(), syntax.Quote(label.Key), maskedProblem(label, wrong))
			}
		}
	}
}

// PortNumber requires an integer from 1 to 65535. It refuses 0, which in some
// fields means unset, and ignores strings.
func PortNumber(p *rules.Pass, node *syntax.Node) { Between(p, node, 1, 65535) }

// PortName requires the name of a container port. It ignores numbers.
func PortName(p *rules.Pass, node *syntax.Node) {
	text, _ := node.Str()
	if number, err := strconv.Atoi(text); err == nil && number > 0 && number <= 65535 && node.Key != "name" {
		p.Report(InvalidName, node, "%s %s is a string, so it is read as a port's name; write the number without quotes",
			p.Name(node), node.Show()).
			Fix("Remove the quotes", node.Set(number))
		return
	}
	Name(p, node, portNameProblem)
}

// Name reports invalid-name if a non-empty string has a problem, and suggests
// its lowercase, dashed spelling where that has none.
func Name(p *rules.Pass, node *syntax.Node, problem Problem) {
	finding := Valid(p, InvalidName, node, problem)
	if finding == nil || node.Is(syntax.Sensitive) {
		return
	}
	dashed := strings.NewReplacer("_", "-", " ", "-").Replace(strings.TrimSpace(node.Text))
	for _, candidate := range []string{dashed, strings.ToLower(dashed), strings.ReplaceAll(strings.ToLower(dashed), ".", "-")} {
		candidate = strings.Trim(candidate, "-.")
		if candidate != "" && problem(candidate) == "" {
			finding.Suggest("Change to "+candidate, node.Set(candidate))
			return
		}
	}
}

// Valid reports rule if a non-empty string has a problem. It returns the finding, or nil.
func Valid(p *rules.Pass, rule *rules.Rule, node *syntax.Node, problem Problem) *rules.Finding {
	text, _ := node.Str()
	if text == "" {
		return nil
	}
	wrong := problem(text)
	if wrong == "" {
		return nil
	}
	return p.Report(rule, node, "%s %s", subject(p, node), maskedProblem(node, wrong))
}

// ValidKey reports rule if the key of a map's entry has a problem.
func ValidKey(p *rules.Pass, rule *rules.Rule, entry *syntax.Node, problem Problem) {
	if wrong := problem(entry.Key); wrong != "" {
		p.ReportKey(rule, entry, "key %s in %s %s", syntax.Quote(entry.Key), p.Name(entry.Container()), wrong)
	}
}

// subject opens a message about a value: name "web", or for a list's item, "web" in names.
func subject(p *rules.Pass, node *syntax.Node) string {
	if list := node.Container(); list != nil && list.Kind == syntax.List {
		return node.Show() + " in " + p.Name(node)
	}
	return p.Name(node) + " " + node.Show()
}

// maskedProblem withholds a problem that would quote part of a sensitive value.
func maskedProblem(node *syntax.Node, problem string) string {
	if node.Is(syntax.Sensitive) {
		return "is not valid here"
	}
	return problem
}
