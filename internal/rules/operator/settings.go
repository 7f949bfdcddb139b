package operator

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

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
		report(w.pass, objectNameInvalid, name, "the operator names a Service after %s, and that name cannot hold a dot, so no workspace pod is created; rename the %s", name.Show(), w.pass.Object.Kind)
	case len(text) > maxName:
		report(w.pass, objectNameInvalid, name, "this name has %d characters, and above %d the workspace pod gets a label that is too long and is never created; shorten it", len(text), maxName)
	case text != "" && isNumber(text[:1]) && w.pass.Release < relaxedServiceNames:
		report(w.pass, objectNameInvalid, name, "the operator names a Service after %s, and Kubernetes %s refuses one that starts with a digit; start with a letter", name.Show(), w.pass.Release).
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
		report(w.pass, workspaceValueInvalid, level, "pulumiLogLevel cannot be negative; the operator cannot decode this %s, which can hold up every other", w.pass.Object.Kind)
	}
	w.checkLimit("cpu", "100m")
	w.checkLimit("memory", "64Mi")
	own := w.stack.Get("stack")
	if name, known := own.Str(); known {
		if entry := named(w.spec.Get("stacks"), name); entry.Present() {
			report(w.pass, workspaceStackDuplicate, nameOf(entry), "the operator adds %s to this list itself, and a repeated entry stops it from ever creating the workspace; use the Stack's own fields", own.Show()).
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
	finding := w.blame(workspaceValueInvalid, node, "with %s %s %s; %s", w.pass.Name(node), node.Show(), outcome,
		didYouMean(nearest, "use one of "+strings.Join(choices, ", ")))
	if strings.EqualFold(nearest, text) {
		return finding.Fix("Change to "+nearest, node.Set(nearest))
	}
	suggest(finding, node, nearest)
	return finding
}

// checkLimit compares a limit of container pulumi with its request, which has a default.
func (w *workspace) checkLimit(name, fallback string) {
	limit := lastSet(w.spec.At("resources", "limits", name), w.pulumi.At("resources", "limits", name))
	request := w.spec.At("resources", "requests", name)
	if amount, known := quantity(request); known && amount.IsZero() {
		request = nil
	}
	request = lastSet(request, w.pulumi.At("resources", "requests", name))
	requested, requestKnown := quantity(request)
	shown := "its request of " + request.Show()
	if request == nil {
		requested, requestKnown, shown = resource.MustParse(fallback), true, "the operator's default request of "+fallback
	}
	if allowed, known := quantity(limit); known && requestKnown && allowed.Cmp(requested) < 0 {
		w.blame(workspaceLimitBelowRequest, limit, "the %s limit %s is below %s, so Kubernetes refuses the workspace pod; lower the request or raise the limit", name, limit.Show(), shown).
			See(request, "the request is here")
	}
}

func quantity(node *syntax.Node) (resource.Quantity, bool) {
	if !node.Scalar() {
		return resource.Quantity{}, false
	}
	// Parsing or comparing an amount like 1e999999999 would take minutes.
	if exponent := strings.IndexAny(node.Text, "eE"); len(node.Text) > 64 || exponent >= 0 && len(node.Text)-exponent > 4 {
		return resource.Quantity{}, false
	}
	amount, err := resource.ParseQuantity(node.Text)
	return amount, err == nil
}
