package access

import (
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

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
			p.Report(rules.InvalidValue, asked, "namespace %s must be the review's own, %s", asked.Show(), own.Show())
		}
	} else {
		expect.ExactlyOne(p, spec, "resourceAttributes", "nonResourceAttributes")
	}
	if p.Object.Kind != "SelfSubjectAccessReview" {
		expect.AtLeastOne(p, spec, "user", "groups")
	}
	for _, field := range []string{"name", "generateName", "labels", "annotations", "finalizers", "ownerReferences"} {
		if entry := review.At("metadata", field); entry.Filled() {
			expect.Forbidden(p, entry, "on a review, which is never stored")
		}
	}
	checkReviewSelector(p, spec.At("resourceAttributes", "fieldSelector"))
	labels := spec.At("resourceAttributes", "labelSelector")
	checkReviewSelector(p, labels)
	for requirement := range expect.Items(labels, "requirements") {
		expect.LabelKey(p, requirement.Get("key"))
		for value := range expect.Items(requirement, "values") {
			expect.LabelValue(p, value)
		}
	}
}

// checkReviewSelector takes any operator, as the server does, so that a newer client can ask it.
func checkReviewSelector(p *rules.Pass, selector *syntax.Node) {
	expect.ExactlyOne(p, selector, "requirements", "rawSelector")
	for requirement := range expect.Items(selector, "requirements") {
		expect.Required(p, requirement, "key")
		switch operator, _ := requirement.Get("operator").Str(); operator {
		case "In", "NotIn":
			expect.Required(p, requirement, "values")
		case "Exists", "DoesNotExist":
			expect.Forbidden(p, requirement.Get("values"), "unless operator is In or NotIn")
		}
	}
}
