package access

import (
	"slices"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

var selectorFields = []string{"labelSelector", "fieldSelector"}

func needsInSpec(field string) func(*rules.Pass, *syntax.Node) {
	return func(p *rules.Pass, review *syntax.Node) {
		expect.Required(p, review, "spec")
		expect.Required(p, review.Get("spec"), field)
	}
}

func checkAccessReview(p *rules.Pass, review *syntax.Node) {
	expect.Required(p, review, "spec")
	spec := review.Get("spec")
	if p.Object.Kind == "LocalSubjectAccessReview" {
		expect.Forbidden(p, spec.Get("nonResourceAttributes"), "in a review within a namespace")
		expect.Required(p, spec, "resourceAttributes")
		expect.Required(p, spec.Get("resourceAttributes"), "namespace")
		asked, own := spec.At("resourceAttributes", "namespace"), review.At("metadata", "namespace")
		if asked.Filled() && own.Filled() && asked.Text != own.Text {
			p.Report(expect.InvalidValue, asked, "namespace %s must be the review's own, %s", asked.Show(), own.Show())
		}
	} else {
		expect.ExactlyOne(p, spec, "resourceAttributes", "nonResourceAttributes")
	}
	if p.Object.Kind != "SelfSubjectAccessReview" {
		expect.AtLeastOne(p, spec, "user", "groups")
	}
	for _, entry := range review.Get("metadata").Entries() {
		if entry.Filled() && entry.Key != "namespace" && entry.Key != "managedFields" && entry.Text != "0" {
			expect.Forbidden(p, entry, "on a review, which is never stored")
		}
	}
	for _, field := range selectorFields {
		selector := spec.At("resourceAttributes", field)
		expect.ExactlyOne(p, selector, "requirements", "rawSelector")
	}
	for _, requirement := range spec.At("resourceAttributes", "fieldSelector", "requirements").Elements() {
		expect.Required(p, requirement, "key")
		switch operator, _ := requirement.Get("operator").Str(); operator {
		case "In", "NotIn":
			expect.Required(p, requirement, "values")
		case "Exists", "DoesNotExist":
			expect.Forbidden(p, requirement.Get("values"), "unless operator is In or NotIn")
		}
	}
}

// excuseOperators hides the operators of a review's selectors from other checks.
// The server takes any, so that a newer client can ask an older server.
func excuseOperators(p *rules.Pass) {
	if p.Object.APIVersion != "authorization.k8s.io/v1" {
		return
	}
	for _, field := range selectorFields {
		for _, requirement := range p.Object.Root.At("spec", "resourceAttributes", field, "requirements").Elements() {
			operator := requirement.Get("operator")
			if text, ok := operator.StrOr(""); operator == nil {
				requirement.Mark(syntax.Open)
			} else if ok && !slices.Contains([]string{"In", "NotIn", "Exists", "DoesNotExist"}, text) {
				operator.Forget()
			}
		}
	}
}
