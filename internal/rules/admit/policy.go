package admit

import (
	"cmp"
	"encoding/json"
	"slices"

	admission "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/stored"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/placeholder"
)

const (
	// maxBindings bounds the bindings that one object is checked against, nearest first.
	maxBindings = 64
	// maxWords bounds what a finding repeats of a policy's message.
	maxWords = 50
)

func (s scope) bindings(x *index.Index) []*index.Object {
	return slices.DeleteFunc(x.OfType(index.PolicyBinding, "", s.file, maxBindings), func(binding *index.Object) bool {
		return binding.JSON == "" || !s.shares(x, binding)
	})
}

// request is the creation of an object.
type request struct {
	*rules.Pass
	scope
	index *index.Index
}

func checkPolicies(p *rules.Pass) {
	s, isKnown := scopeOf(p)
	// The server exempts these, so that a policy can always be fixed.
	if !isKnown || p.Object.Schema.Group == index.Policy.Group {
		return
	}
	x := p.IndexIf(func(x *index.Index) bool { return len(s.bindings(x)) > 0 })
	if x == nil {
		return
	}
	r := request{p, s, x}
	for _, bound := range s.bindings(x) {
		var binding admission.ValidatingAdmissionPolicyBindingSpec
		var policy admission.ValidatingAdmissionPolicySpec
		if json.Unmarshal([]byte(bound.JSON), &binding) != nil {
			continue
		}
		named := s.named(x, index.Policy, binding.PolicyName)
		if named == nil || json.Unmarshal([]byte(named.JSON), &policy) != nil {
			continue
		}
		if policy.MatchConstraints != nil && r.matches(policy.MatchConstraints) && r.matches(binding.MatchResources) {
			r.validate(named, &policy, &binding)
		}
	}
}

// matches reports whether the request certainly matches.
func (r request) matches(wanted *admission.MatchResources) bool {
	if wanted == nil {
		return true
	}
	isListed := len(wanted.ResourceRules) == 0 || slices.ContainsFunc(wanted.ResourceRules, r.matchesRule)
	name := r.Object.Root.At("metadata", "name")
	mayBeExcluded := func(rule admission.NamedRuleWithOperations) bool {
		if !name.Filled() {
			rule.ResourceNames = nil
		}
		return r.matchesRule(rule)
	}
	hasNoNamespace := !r.Object.Schema.Namespaced && r.Object.Kind != index.Namespace.Kind
	return isListed && !slices.ContainsFunc(wanted.ExcludeResourceRules, mayBeExcluded) &&
		selects(wanted.ObjectSelector, r.ownLabels()) && (hasNoNamespace || selects(wanted.NamespaceSelector, r.namespaceLabels()))
}

func (r request) matchesRule(rule admission.NamedRuleWithOperations) bool {
	has := func(listed []string, own string) bool {
		return slices.Contains(listed, own) || slices.Contains(listed, "*")
	}
	kind := r.Object.Schema
	name, _ := r.Object.Root.At("metadata", "name").Str()
	isInScope := rule.Scope == nil || *rule.Scope == admission.AllScopes || (*rule.Scope == admission.NamespacedScope) == kind.Namespaced
	creates := slices.Contains(rule.Operations, admission.Create) || slices.Contains(rule.Operations, admission.OperationAll)
	hasResource := has(rule.Resources, kind.Plural) || slices.Contains(rule.Resources, "*/*")
	hasName := len(rule.ResourceNames) == 0 || slices.Contains(rule.ResourceNames, name)
	return creates && isInScope && has(rule.APIGroups, kind.Group) && has(rule.APIVersions, kind.Version) && hasResource && hasName
}

const namespaceNameLabel = "kubernetes.io/metadata.name"

func (r request) ownLabels() (own index.Labels) {
	if summaries := r.Object.Summaries(); len(summaries) > 0 {
		own = summaries[0].Labels
	}
	if name, isKnown := r.Object.Root.At("metadata", "name").Str(); r.Object.Kind == index.Namespace.Kind {
		own.Items = append(slices.Clip(own.Items), index.Label{Key: namespaceNameLabel, Value: name})
		own.Open = own.Open || !isKnown
	}
	return own
}

func (r request) namespaceLabels() index.Labels {
	if r.Object.Kind == index.Namespace.Kind {
		return r.ownLabels()
	}
	known := index.Labels{Open: true}
	if namespace := r.named(r.index, index.Namespace, r.namespace); namespace != nil {
		known = namespace.Labels
	}
	if r.namespace != "" {
		known.Items = append(slices.Clip(known.Items), index.Label{Key: namespaceNameLabel, Value: r.namespace})
	}
	return known
}

// selects reports whether a selector certainly matches the labels. A nil one matches all.
func selects(wanted *metav1.LabelSelector, known index.Labels) bool {
	if wanted == nil {
		return true
	}
	selector, err := metav1.LabelSelectorAsSelector(wanted)
	if err != nil {
		return false
	}
	set := labels.Set{}
	for _, label := range known.Items {
		set[label.Key] = label.Value
	}
	requirements, _ := selector.Requirements()
	mayBeSet := func(r labels.Requirement) bool { return known.Open && !set.Has(r.Key()) }
	return selector.Matches(set) && !slices.ContainsFunc(requirements, mayBeSet)
}

// parameters returns the value of params, which is nil for a policy that takes none.
func (r request) parameters(kind *admission.ParamKind, reference *admission.ParamRef) any {
	if kind == nil || reference == nil {
		return nil
	}
	group, _ := schema.SplitAPIVersion(kind.APIVersion)
	t, namespace := index.Type{Group: group, Kind: kind.Kind}, cmp.Or(reference.Namespace, r.namespace)
	found := r.index.Find(t, namespace, reference.Name, r.file)
	// A Secret's values could end up in a message.
	if len(found.Objects) != 1 || found.Crowded || !r.shares(r.index, found.Objects[0]) || t == index.Secret {
		return stored.Unknown{}
	}
	written := rules.Written(r.Files, r.index, t, namespace, reference.Name, r.file)
	if len(written) != 1 || r.index.IsOfTarget(found.Objects[0]) {
		return stored.Unknown{}
	}
	var own *schema.Type
	if known := r.SchemaOf(rules.TypeName{APIVersion: kind.APIVersion, Kind: kind.Kind}); known != nil {
		own = known.Type()
	}
	root := written[0].Clone()
	placeholder.Forget(root)
	return stored.Value(root, own)
}

func (r request) validate(
	named *index.Object, policy *admission.ValidatingAdmissionPolicySpec, binding *admission.ValidatingAdmissionPolicyBindingSpec,
) {
	e := r.newEvaluation(policy.Variables, r.parameters(policy.ParamKind, binding.ParamRef))
	for _, condition := range policy.MatchConditions {
		if e.evaluate(condition.Expression) != true {
			return
		}
	}
	verb, severity := "refuses", rules.Error
	if !slices.Contains(binding.ValidationActions, admission.Deny) {
		verb, severity = "warns of", rules.Warning
	}
	for _, validation := range policy.Validations {
		if e.evaluate(validation.Expression) != false {
			continue
		}
		message := cmp.Or(validation.Message, "it must meet "+validation.Expression)
		if validation.MessageExpression != "" && r.Object.Kind != index.Secret.Kind {
			if text, isText := e.evaluate(validation.MessageExpression).(string); isText && text != "" {
				message = text
			}
		}
		at, subject := r.Object.Heading(), e.subject(r.Object.Root, validation.Expression)
		if subject != r.Object.Root {
			at = subject.Mention()
		}
		r.ReportSpan(policyDenies, subject, at, "the policy %s %s this %s: %s",
			syntax.Quote(named.Name), verb, r.Object.Kind, rules.FirstWords(message, maxWords)).
			As(severity).SeeAt(named.Locate(named.NameAt), "the policy is here")
	}
}
