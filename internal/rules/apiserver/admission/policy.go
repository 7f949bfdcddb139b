package admission

import (
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	plugincel "k8s.io/apiserver/pkg/admission/plugin/cel"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

const (
	maxConditions       = 64
	maxAuditAnnotations = 20
	maxAuditExpression  = 5 << 10
)

func checkValidatingPolicy(p *rules.Pass, policy *syntax.Node) {
	spec, scope := checkPolicy(p, policy)
	expect.AtLeastOne(p, spec, "validations", "auditAnnotations")
	unprivileged := scope
	unprivileged.offers.HasAuthorizer = false
	for _, validation := range spec.Get("validations").Elements() {
		expect.Required(p, validation, "expression")
		scope.compile(p, validation.Get("expression"), cel.BoolType)
		unprivileged.compile(p, validation.Get("messageExpression"), cel.StringType)
		expect.NotBlank(p, validation, "reason")
		expect.OneOf(p, validation.Get("reason"), "Invalid", "Forbidden", "RequestEntityTooLarge")
		expect.Valid(p, rules.InvalidValue, validation.Get("message"), func(message string) string {
			message = strings.TrimSpace(message)
			if message == "" || strings.ContainsAny(message, "\r\n") {
				return "must be one line of text"
			}
			return ""
		})
	}
	annotations := spec.Get("auditAnnotations")
	expect.AtMostItems(p, annotations, maxAuditAnnotations)
	expect.Unique(p, "key", annotations)
	for _, annotation := range annotations.Elements() {
		expect.Required(p, annotation, "key", "valueExpression")
		expect.Name(p, annotation.Get("key"), expect.LabelValueProblem)
		value := annotation.Get("valueExpression")
		if text, _ := value.Str(); len(strings.TrimSpace(text)) > maxAuditExpression {
			expect.AtMostBytes(p, value, maxAuditExpression)
		}
		scope.compile(p, value, cel.StringType, cel.NullType)
	}
}

func checkMutatingPolicy(p *rules.Pass, policy *syntax.Node) {
	spec, scope := checkPolicy(p, policy)
	expect.Required(p, spec, "mutations", "reinvocationPolicy")
	checkNoDelete(p, spec.Get("matchConstraints"))
	scope.offers.HasPatchTypes = true
	for _, mutation := range spec.Get("mutations").Elements() {
		expect.Required(p, mutation, "patchType")
		wanted, unwanted, result := "jsonPatch", "applyConfiguration", cel.ListType(cel.ObjectType("JSONPatch"))
		if patchType := mutation.Get("patchType"); patchType.Equals("ApplyConfiguration") {
			wanted, unwanted, result = unwanted, wanted, cel.ObjectType("Object")
		} else if !patchType.Equals("JSONPatch") {
			continue
		}
		expect.Required(p, mutation, wanted)
		expect.Forbidden(p, mutation.Get(unwanted), "with this patchType")
		expect.Required(p, mutation.Get(wanted), "expression")
		scope.compile(p, mutation.At(wanted, "expression"), result)
	}
}

// checkPolicy checks what both kinds of policy have, and returns the scope of their other expressions.
func checkPolicy(p *rules.Pass, policy *syntax.Node) (*syntax.Node, scope) {
	expect.Required(p, policy, "spec")
	spec := policy.Get("spec")
	expect.Required(p, spec, "matchConstraints")
	expect.Required(p, spec.Get("matchConstraints"), "resourceRules")
	expect.NotBlank(p, spec.Get("matchConstraints"), "matchPolicy")
	expect.NotBlank(p, spec, "failurePolicy")
	parameters := spec.Get("paramKind")
	expect.Required(p, parameters, "apiVersion", "kind")
	expect.Name(p, parameters.Get("kind"), func(kind string) string { return expect.DNS1035LabelProblem(strings.ToLower(kind)) })
	expect.Valid(p, rules.InvalidValue, parameters.Get("apiVersion"), func(text string) string {
		group, name := schema.SplitAPIVersion(text)
		if group != "" && expect.DNSSubdomainProblem(group) != "" || expect.DNS1035LabelProblem(name) != "" {
			return "must be a version with its group, such as v1 or example.com/v1"
		}
		return ""
	})
	offers := plugincel.OptionalVariableDeclarations{HasAuthorizer: true, HasParams: !parameters.Absent()}
	checkConditions(p, spec.Get("matchConditions"), offers)
	return spec, declare(p, spec.Get("variables"), offers)
}

func checkConditions(p *rules.Pass, conditions *syntax.Node, offers plugincel.OptionalVariableDeclarations) {
	expect.AtMostItems(p, conditions, maxConditions)
	expect.Unique(p, "name", conditions)
	for _, condition := range conditions.Elements() {
		expect.Required(p, condition, "name", "expression")
		expect.QualifiedName(p, condition.Get("name"))
		scope{offers: offers}.compile(p, condition.Get("expression"), cel.BoolType)
	}
}

func checkNoDelete(p *rules.Pass, match *syntax.Node) {
	for _, rule := range match.Get("resourceRules").Elements() {
		for _, operation := range rule.Get("operations").Elements() {
			if operation.Equals("DELETE") {
				p.Report(rules.InvalidEnum, operation, "a deletion cannot be mutated; use CREATE, UPDATE or CONNECT")
			}
		}
	}
}

func checkValidatingBinding(p *rules.Pass, binding *syntax.Node) {
	spec := checkBinding(p, binding)
	expect.Required(p, spec, "validationActions")
	actions := spec.Get("validationActions")
	expect.EachOneOf(p, actions, "Deny", "Warn", "Audit")
	expect.Unique(p, "", actions)
	if slices.ContainsFunc(actions.Elements(), func(action *syntax.Node) bool { return action.Equals("Deny") }) {
		for _, action := range actions.Elements() {
			if action.Equals("Warn") {
				p.Report(expect.ExclusiveFields, action, "%s cannot have both Deny and Warn; keep one", p.Name(actions))
			}
		}
	}
}

func checkMutatingBinding(p *rules.Pass, binding *syntax.Node) {
	checkNoDelete(p, checkBinding(p, binding).Get("matchResources"))
}

// checkBinding checks what both kinds of binding have, and returns the spec.
func checkBinding(p *rules.Pass, binding *syntax.Node) *syntax.Node {
	expect.Required(p, binding, "spec")
	spec := binding.Get("spec")
	expect.Required(p, spec, "policyName")
	expect.DNSSubdomain(p, spec.Get("policyName"))
	expect.NotBlank(p, spec.Get("matchResources"), "matchPolicy")
	parameters := spec.Get("paramRef")
	expect.ExactlyOne(p, parameters, "name", "selector")
	expect.Name(p, parameters.Get("name"), expect.PathSegmentProblem)
	expect.Required(p, parameters, "parameterNotFoundAction")
	expect.OneOf(p, parameters.Get("parameterNotFoundAction"), "Allow", "Deny")
	return spec
}
