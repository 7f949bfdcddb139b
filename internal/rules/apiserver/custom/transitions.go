package custom

import (
	"context"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	servercel "k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"pulumi-k8s-lsp/internal/rules"
	serverside "pulumi-k8s-lsp/internal/rules/stored"
	"pulumi-k8s-lsp/internal/rules/update"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// checkTransitions runs the rules that read oldSelf, on an object that existed before.
func checkTransitions(p *rules.Pass) {
	if !p.Object.Schema.Custom {
		return
	}
	former, root, t := update.Former(p), p.Object.Root, p.Object.Schema.Type()
	if former == nil || t == nil {
		return
	}
	s := structuralOf(t, nil, new(maxRuleTypes))
	if !addTransitions(s, t) {
		return
	}
	r := resource{Pass: p}
	refusals, _ := servercel.NewValidator(s, true, celconfig.PerCallLimit).
		Validate(context.Background(), nil, s, r.validatedValue(root, t, nil),
			r.validatedValue(former, t, nil), celconfig.RuntimeCELCostBudget)
	for _, refusal := range refusals {
		path := strings.FieldsFunc(refusal.Field, func(c rune) bool { return c == '.' || c == '[' || c == ']' })
		at := serverside.Follow(root, path)
		isUnevaluated := refusal.Type == field.ErrorTypeInternal ||
			strings.Contains(refusal.Detail, "evaluating rule") || strings.HasPrefix(refusal.Detail, "rule compile")
		if isUnevaluated || !isCertain(at) || !isCertain(serverside.Follow(former, path)) {
			continue
		}
		if finding := update.Report(p, at, shortenMessage(refusal.Detail)); p.Object.Schema.Pinned {
			finding.DowngradeFor(p.Object.Schema)
		}
	}
}

// isCertain reports whether an object is fully known, apart from its metadata, of which a rule sees only the name.
func isCertain(n *syntax.Node) bool {
	return n.Known() && !n.Is(syntax.Open) &&
		!slices.ContainsFunc(n.Items, func(item *syntax.Node) bool { return item.Key != "metadata" && !item.Settled() })
}

// addTransitions gives a structural schema those rules of its type, and reports whether there are any.
// It leaves out message expressions, which may repeat a secret.
func addTransitions(s *structural.Structural, t *schema.Type) (found bool) {
	if s == nil || t == nil {
		return false
	}
	if t.Constraints != nil {
		for _, v := range t.Constraints.Validations {
			if strings.Contains(v.Rule, servercel.OldScopedVarName) {
				rule := apiextensionsv1.ValidationRule{Rule: v.Rule, Message: v.Message, OptionalOldSelf: &v.OptionalOldSelf}
				s.XValidations, found = append(s.XValidations, rule), true
			}
		}
	}
	found = addTransitions(s.Items, t.Elem) || found
	if s.AdditionalProperties != nil {
		found = addTransitions(s.AdditionalProperties.Structural, t.Elem) || found
	}
	for name, property := range s.Properties {
		found = addTransitions(&property, t.Child(name)) || found
		s.Properties[name] = property
	}
	return found
}
