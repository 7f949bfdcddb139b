package operator

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

// checkSettings checks the fields of a Workspace that its CRD leaves too loose.
func (w *workspace) checkSettings() {
	if profile := w.spec.Get("securityProfile"); isUnset(w.spec.Get("image")) && isUnset(w.pulumi.Get("image")) {
		w.checkChoice(profile, "the workspace pod gets no image and is refused", "restricted", "baseline")
	} else {
		w.checkChoice(profile, "the workspace pod runs without hardening", "restricted", "baseline").As(rules.Warning)
	}
	w.checkChoice(w.spec.Get("imagePullPolicy"), "Kubernetes refuses the workspace pod", "Always", "Never", "IfNotPresent")
	level := w.spec.Get("pulumiLogLevel")
	if number, _ := level.Int(); number < 0 {
		report(w.pass, workspaceValueInvalid, level,
			"pulumiLogLevel cannot be negative; the operator cannot decode this %s, which can hold up every other", w.pass.Object.Kind)
	}
	w.checkLimit("cpu", "100m")
	w.checkLimit("memory", "64Mi")
	own := w.stack.Get("stack")
	if name, known := own.Str(); known {
		if entry := named(w.spec.Get("stacks"), name); entry.Present() {
			report(w.pass, workspaceStackDuplicate, nameOf(entry),
				"the operator adds %s to this list itself, and a repeated entry stops it from ever creating the workspace; "+
					"use the Stack's own fields", own.Show()).
				See(own, "the Stack's own stack")
		}
	}
}

func (w *workspace) checkChoice(node *syntax.Node, outcome string, choices ...string) *rules.Finding {
	text, _ := node.Str()
	if text == "" || slices.Contains(choices, text) {
		return &rules.Finding{}
	}
	nearest := rules.Nearest(text, choices)
	finding := w.reject(workspaceValueInvalid, node, "with %s %s %s; %s", w.pass.Name(node), node.Show(), outcome,
		didYouMean(nearest, "use one of "+strings.Join(choices, ", ")))
	if strings.EqualFold(nearest, text) {
		return finding.Fix("Change to "+nearest, node.Set(nearest))
	}
	finding.SuggestValue(node, nearest)
	return finding
}

// checkLimit compares a limit of container pulumi with its request, which has a default.
func (w *workspace) checkLimit(name, fallback string) {
	limit := lastSet(w.spec.At("resources", "limits", name), w.pulumi.At("resources", "limits", name))
	request := w.spec.At("resources", "requests", name)
	if amount, known := expect.Quantity(request); known && amount.IsZero() {
		request = nil
	}
	request = lastSet(request, w.pulumi.At("resources", "requests", name))
	requested, requestKnown := expect.Quantity(request)
	shown := "its request of " + request.Show()
	if request == nil {
		requested, requestKnown, shown = resource.MustParse(fallback), true, "the operator's default request of "+fallback
	}
	if allowed, known := expect.Quantity(limit); known && requestKnown && allowed.Cmp(requested) < 0 {
		w.reject(workspaceLimitBelowRequest, limit,
			"the %s limit %s is below %s, so Kubernetes refuses the workspace pod; lower the request or raise the limit",
			name, limit.Show(), shown).
			See(request, "the request is here")
	}
}
