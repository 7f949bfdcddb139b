package operator

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/syntax"
)

// reviewerRole lets the agent in the workspace pod check who is calling it.
const reviewerRole = "system:auth-delegator"

func (w *workspace) checkAccount() {
	account := lastSet(w.pod.Get("serviceAccount"), w.stack.Get("serviceAccountName"),
		w.spec.Get("serviceAccountName"), w.pod.Get("serviceAccountName"))
	if account == nil {
		if !w.mayBeBound("default") {
			reportAtName(w.pass, serviceAccountUnset,
				"without serviceAccountName the workspace runs as \"default\", which may not review tokens, so it turns the operator away; "+
					"name an account that is bound to %s", reviewerRole)
		}
		return
	}
	name, _ := account.Str()
	if len(w.find(index.ServiceAccount, name).Objects) == 0 || w.mayBeBound(name) {
		return
	}
	const outcome = "so the workspace cannot review tokens and turns the operator away"
	path := w.pass.Source.Path
	for _, subject := range w.index.Bindings(index.ServiceAccount, "", name, path) {
		binding := subject.From
		if role := binding.References[0]; role.Target != index.ClusterRole || role.Name != reviewerRole {
			continue
		}
		if w.index.Find(index.ServiceAccount, subject.Namespace, name, path).None() {
			report(w.pass, serviceAccountRBAC, account, "%s %s gives %s to %s of namespace %s, not of %s, %s",
				binding.Kind, syntax.Quote(binding.Name),
				reviewerRole, account.Show(), syntax.Quote(subject.Namespace), w.accountNamespace(name), outcome).
				SeeAt(binding.Locate(subject.NameAt), "the subject is here")
			return
		}
		if binding.Type == index.RoleBinding && (w.namespace == "" || subject.Namespace == "" || subject.Namespace == w.namespace) {
			report(w.pass, serviceAccountRBAC, account,
				"%s gets %s from a RoleBinding, which holds only within a namespace, %s; use a ClusterRoleBinding",
				account.Show(), reviewerRole, outcome).SeeAt(binding.Locate(binding.NameAt), "the RoleBinding is here")
			return
		}
	}
}

func (w *workspace) accountNamespace(name string) string {
	if w.namespace != "" {
		return syntax.Quote(w.namespace)
	}
	return syntax.Quote(w.find(index.ServiceAccount, name).Objects[0].Namespace)
}

// maxBindings bounds the ClusterRoleBindings that are searched when the namespace is unknown.
const maxBindings = 256

// mayBeBound reports whether a ClusterRoleBinding in the files may cover the
// account. Any role counts, as one of the user's own can grant the reviews too.
func (w *workspace) mayBeBound(account string) bool {
	const userPrefix, allAccounts = "system:serviceaccount:", "system:serviceaccounts"
	path := w.pass.Source.Path
	binds := func(target index.Type, name string) bool {
		return slices.ContainsFunc(w.index.Bindings(target, w.namespace, name, path), func(m index.Mention) bool {
			// A subject whose name is unknown matters only where the role may be the one in question.
			role := m.From.References[0].Name
			return m.From.Type == index.ClusterRoleBinding && (name != "" || role == "" || role == reviewerRole || role == "cluster-admin")
		})
	}
	if binds(index.ServiceAccount, account) || binds(index.ServiceAccount, "") || binds(index.UserGroup, "") ||
		binds(index.UserGroup, allAccounts) || binds(index.UserGroup, "system:authenticated") {
		return true
	}
	if w.namespace != "" {
		return binds(index.UserGroup, allAccounts+":"+w.namespace) || binds(index.User, userPrefix+w.namespace+":"+account)
	}
	return slices.ContainsFunc(w.index.OfType(index.ClusterRoleBinding, "", path, maxBindings), func(binding *index.Object) bool {
		return slices.ContainsFunc(binding.References, func(subject index.Reference) bool {
			return subject.Target == index.UserGroup && strings.HasPrefix(subject.Name, allAccounts+":") ||
				subject.Target == index.User && strings.HasPrefix(subject.Name, userPrefix) && strings.HasSuffix(subject.Name, ":"+account)
		})
	})
}
