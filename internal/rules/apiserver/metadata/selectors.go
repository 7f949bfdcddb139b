package metadata

import (
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

func checkSelector(p *rules.Pass, selector *syntax.Node) {
	expect.Labels(p, selector.Get("matchLabels"))
}

func checkRequirement(p *rules.Pass, requirement *syntax.Node) {
	expect.OneOf(p, requirement.Get("operator"), "In", "NotIn", "Exists", "DoesNotExist")
	Requirement(p, requirement)
	for value := range expect.Items(requirement, "values") {
		expect.LabelValue(p, value)
	}
}

// Requirement checks an item of matchExpressions: its key, and that it has as
// many values as its operator takes.
func Requirement(p *rules.Pass, requirement *syntax.Node) {
	expect.Required(p, requirement, "key", "operator")
	expect.LabelKey(p, requirement.Get("key"))
	values := requirement.Get("values")
	switch operator, _ := requirement.Get("operator").Str(); operator {
	case "In", "NotIn":
		if values.Empty() {
			p.Report(InvalidSelector, requirement.Get("operator"),
				"operator %s needs a list of values; to test only for the key, use Exists or DoesNotExist", operator)
		}
	case "Exists", "DoesNotExist":
		if values.Filled() {
			p.ReportKey(InvalidSelector, values, "operator %s takes no values; remove them, or use In or NotIn", operator).
				Suggest("Remove values", requirement.Dialect().Remove(values))
		}
	case "Gt", "Lt":
		OneValue(p, requirement)
	}
}

// OneValue requires that a requirement with a known operator has exactly one value.
func OneValue(p *rules.Pass, requirement *syntax.Node) {
	operator, values := requirement.Get("operator"), requirement.Get("values")
	if operator.Filled() && (values.Empty() || values.Settled() && len(values.Elements()) > 1) {
		p.Report(InvalidSelector, operator, "operator %s takes exactly one value here", operator.Text)
	}
}
