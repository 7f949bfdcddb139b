package metadata

import (
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

func checkFinalizers(p *rules.Pass, finalizers *syntax.Node) {
	expect.Strings(p, finalizers, checkFinalizer)
	var orphan, foreground *syntax.Node
	for _, finalizer := range finalizers.Elements() {
		if finalizer.Equals("orphan") {
			orphan = finalizer
		} else if finalizer.Equals("foregroundDeletion") {
			foreground = finalizer
		}
	}
	if orphan != nil && foreground != nil {
		p.Report(invalidFinalizer, foreground, `"foregroundDeletion" deletes the dependents that "orphan" keeps; remove one`).
			See(orphan, "orphan is here")
	}
}

func checkFinalizer(p *rules.Pass, finalizer *syntax.Node) {
	expect.Valid(p, invalidFinalizer, finalizer, expect.QualifiedNameProblem)
	name, known := finalizer.Str()
	if !known || strings.Contains(name, "/") || name == "kubernetes" || name == "orphan" || name == "foregroundDeletion" {
		return
	}
	kind := p.Object.Schema
	// Kubernetes itself gives CRDs a finalizer with no slash, and many operators follow it.
	if !demandsFinalizerDomain(kind) && strings.Contains(name, ".") {
		return
	}
	finding := p.Report(invalidFinalizer, finalizer, "finalizer %s needs a domain and a slash, as in example.com/cleanup", finalizer.Show())
	if !demandsFinalizerDomain(kind) {
		finding.As(rules.Warning)
	}
}

func demandsFinalizerDomain(kind *schema.Kind) bool {
	switch kind.Group {
	case "":
		return kind.Kind != "Event"
	case "apps", "autoscaling", "batch", "certificates.k8s.io", "discovery.k8s.io", "events.k8s.io", "flowcontrol.apiserver.k8s.io",
		"networking.k8s.io", "rbac.authorization.k8s.io", "resource.k8s.io", "scheduling.k8s.io", "storage.k8s.io":
		return !kind.Custom
	}
	return false
}

func checkOwners(p *rules.Pass, owners *syntax.Node) {
	var controller *syntax.Node
	byUID := map[string]*syntax.Node{}
	for _, owner := range owners.Elements() {
		uid, _ := owner.Get("uid").Str()
		if first := byUID[uid]; first != nil && mayRepeat(first, owner) {
			p.Report(invalidOwnerReference, owner.Get("uid"), "this owner is listed twice; remove one").
				As(rules.Warning).See(first.Get("uid"), "first listed here")
		} else if uid != "" {
			byUID[uid] = owner
		}
		expect.Required(p, owner, "apiVersion", "kind", "name", "uid")
		expect.Valid(p, invalidOwnerReference, owner.Get("apiVersion"), apiVersionProblem)
		if owner.Get("apiVersion").Equals("v1") && owner.Get("kind").Equals("Event") {
			p.Report(invalidOwnerReference, owner.Get("kind"), "an Event cannot own other objects")
		}
		switch {
		case !owner.Get("controller").True():
		case controller == nil:
			controller = owner
		case !mayRepeat(controller, owner):
			p.Report(invalidOwnerReference, owner.Get("controller"), "only one owner can be the controller").
				See(controller.Get("controller"), "this owner is the controller already")
		}
	}
}

// mayRepeat reports whether two references may be copies, which the server merges before it validates.
func mayRepeat(a, b *syntax.Node) bool {
	for _, field := range [...]string{"apiVersion", "kind", "name", "uid"} {
		left, leftKnown := a.Get(field).Str()
		right, rightKnown := b.Get(field).Str()
		if leftKnown && rightKnown && left != right {
			return false
		}
	}
	left, right := a.Get("blockOwnerDeletion"), b.Get("blockOwnerDeletion")
	return !left.Known() || !right.Known() || left.True() == right.True()
}

func apiVersionProblem(text string) string {
	if strings.Count(text, "/") > 1 || strings.HasSuffix(text, "/") {
		return "must be a version such as v1, or a group and version such as apps/v1"
	}
	return ""
}
