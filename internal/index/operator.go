package index

import "pulumi-k8s-lsp/internal/syntax"

// ResourceRefs calls visit for each of a Stack's ResourceRefs: the mappings
// with a type and a secret or literal. inGitAuth tells those under gitAuth.
func ResourceRefs(spec *syntax.Node, visit func(ref *syntax.Node, inGitAuth bool)) {
	for _, field := range [...]string{"envRefs", "secretsRef"} {
		for _, ref := range spec.Get(field).Entries() {
			visit(ref, false)
		}
	}
	for _, method := range spec.Get("gitAuth").Entries() {
		if method.Key == "accessToken" {
			visit(method, true)
			continue
		}
		for _, ref := range method.Entries() {
			visit(ref, true)
		}
	}
}

func (l linker) stack(spec *syntax.Node) {
	l.named(Program, spec.At("programRef", "name"))
	l.each(Stack, spec.Get("prerequisites"))
	l.named(ServiceAccount, spec.Get("serviceAccountName"))
	l.declared(spec.At("fluxSource", "sourceRef"), declaredLink{name: "name", typed: true})
	l.add(Link{Target: Secret, Name: spec.Get("accessTokenSecret"), FixedKey: "accessToken", Use: ByKey})
	l.named(Secret, spec.Get("gitAuthSecret"))
	for _, name := range spec.Get("envs").Elements() {
		l.named(ConfigMap, name)
	}
	for _, name := range spec.Get("envSecrets").Elements() {
		l.named(Secret, name)
	}
	for _, selector := range spec.Get("configRef").Entries() {
		l.selected(ConfigMap, selector)
	}
	ResourceRefs(spec, func(ref *syntax.Node, _ bool) {
		secret := ref.Get("secret")
		l.add(Link{
			Target: Secret, Name: secret.Get("name"), Namespace: secret.Get("namespace"), Part: secret.Get("key"), Use: ByKey,
			// Under another type the block is never read.
			Optional: !ref.Get("type").Equals(Secret.Kind),
		})
	})
	l.workspace(spec.At("workspaceTemplate", "spec"))
}

func (l linker) workspace(spec *syntax.Node) {
	l.named(ServiceAccount, spec.Get("serviceAccountName"))
	l.environment(spec)
	for _, credential := range spec.At("git", "auth").Entries() {
		l.selected(Secret, credential)
		if credential.Key == "githubApp" {
			for _, part := range credential.Entries() {
				l.selected(Secret, part)
			}
		}
	}
	l.pod(spec.At("podTemplate", "spec"))
}
