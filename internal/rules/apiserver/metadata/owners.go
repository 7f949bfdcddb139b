package metadata

import (
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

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
	return !left.Known() || !right.Known() || left.True() == right.True() && left.Absent() == right.Absent()
}

func apiVersionProblem(text string) string {
	if strings.Count(text, "/") > 1 || strings.HasSuffix(text, "/") {
		return "must be a version such as v1, or a group and version such as apps/v1"
	}
	return ""
}
