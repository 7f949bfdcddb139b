package operator

import (
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// agentVariables are appended to the Workspace's own, each with a valueFrom.
var agentVariables = [...]string{"POD_NAMESPACE", "POD_SA_NAME", "AGENT_MEMLIMIT"}

// envFileVariable is appended to every container after the merge.
const envFileVariable = "PULUMI_ENV"

func (w *workspace) checkVariables() {
	var builtIns []*variable
	for _, name := range agentVariables {
		builtIns = append(builtIns, &variable{name: name, indirect: true})
	}
	w.checkMerge(builtIns, w.env.variables)
	for _, list := range [...]string{"initContainers", "containers"} {
		for _, container := range w.pod.Get(list).Elements() {
			switch container {
			case w.pulumi:
			case w.fetch:
				w.checkMerge(w.fetchVariables(), containerVariables(container).variables)
			default:
				w.checkMerge(nil, containerVariables(container).variables)
			}
		}
	}
}

// fetchVariables returns the variables by which the controller tells fetch what to clone.
func (w *workspace) fetchVariables() []*variable {
	if !isSet(w.gitURL()) {
		return nil
	}
	literal := &syntax.Node{Kind: syntax.String, Text: "set"}
	variables := []*variable{{name: "GIT_URL", value: literal}, {name: "GIT_REVISION", value: literal}}
	for _, credential := range [...]struct{ variable, stackField, workspaceField string }{
		{"GIT_SSH_PRIVATE_KEY", "sshAuth", "sshPrivateKey"}, {"GIT_TOKEN", "accessToken", "token"},
		{"GIT_USERNAME", "basicAuth", "username"}, {"GIT_PASSWORD", "basicAuth", "password"},
	} {
		if isSet(w.stack.Get("gitAuthSecret")) || isSet(w.stack.At("gitAuth", credential.stackField)) ||
			isSet(w.spec.At("git", "auth", credential.workspaceField)) {
			variables = append(variables, &variable{name: credential.variable, indirect: true})
		}
	}
	return variables
}

// checkMerge follows one container's variables through the layers of the merge.
func (w *workspace) checkMerge(builtIns, written []*variable) {
	merged := make(map[string]*variable, len(builtIns)+len(written))
	for _, v := range builtIns {
		merged[v.name] = v
	}
	for _, v := range written {
		earlier := merged[v.name]
		switch {
		case !v.entry.Present():
			continue
		case v.name == envFileVariable && w.release >= v22, earlier != nil && earlier.layer == builtIn && v.layer < containerEnv:
			w.blame(envDuplicate, v.entry, "the operator sets %s itself, and a repeated variable stops it from ever creating the workspace; remove this one", v.name).
				Suggest("Remove "+v.name, v.entry.Remove())
			continue
		case earlier == nil || earlier.unclear || v.unclear:
		case earlier.layer == stackFields && v.layer == stackFields:
			w.blame(envDuplicate, v.entry, "%s already sets %s, and a repeated variable stops the operator from ever creating the workspace; keep one",
				w.pass.Name(earlier.entry), v.name).See(earlier.entry, "first set here")
			continue
		case earlier.layer == v.layer:
		case earlier.indirect && v.value.Filled(), earlier.value.Filled() && v.indirect && !v.clears():
			w.reportValueConflict(earlier, v)
			continue
		case v.isBlank() && (earlier.indirect || !v.clears()):
			continue
		}
		merged[v.name] = v
	}
}

func (w *workspace) reportValueConflict(earlier, later *variable) {
	here, there := "a value", "a valueFrom"
	if later.indirect {
		here, there = there, here
	}
	origin := "an earlier definition"
	if earlier.layer == builtIn {
		origin = "the operator"
	}
	finding := w.blame(envValueConflict, later.entry, "%s gets %s here and %s from %s; the merge keeps both, so Kubernetes refuses the workspace pod",
		syntax.Quote(later.name), here, there, origin)
	if earlier.entry != nil {
		finding.See(nameOf(earlier.entry), "also defined here")
	}
}

// maskPlaintext runs before any check, so that no message repeats what plaintext-secret flags.
func maskPlaintext(p *rules.Pass) {
	if o := p.Object; o.Kind == "Stack" && strings.HasPrefix(o.APIVersion, "pulumi.com/") ||
		o.Kind == "Workspace" && strings.HasPrefix(o.APIVersion, "auto.pulumi.com/") {
		newWorkspace(p, o.Root).plaintext(func(_ string, _, value *syntax.Node) { p.Mask(value) })
	}
}

func (w *workspace) checkPlaintext() {
	w.plaintext(func(name string, entry, value *syntax.Node) {
		if !value.Scalar() {
			return
		}
		advice := "take it from a Secret"
		if entry == value {
			advice = "move it to secretsRef, with type Secret"
		}
		at := entry.Heading()
		if name := nameOf(entry); name != entry {
			at = name.Mention()
		}
		w.pass.ReportSpan(plaintextSecret, entry, at, "%s is written in plain text, so whoever can read this file or the %s can read it; %s",
			syntax.Quote(name), w.pass.Object.Kind, advice)
	})
}

// plaintext visits the literals that are meant to be secret.
func (w *workspace) plaintext(visit func(name string, entry, value *syntax.Node)) {
	for _, entry := range w.stack.Get("secrets").Entries() {
		visit(entry.Key, entry, entry)
	}
	for _, ref := range w.stack.Get("secretsRef").Entries() {
		if value := ref.Get("literal").Entry("value"); value != nil && ref.Get("type").Equals("Literal") {
			visit(ref.Key, ref, value)
		}
	}
	for _, v := range w.env.variables {
		if v.value.Filled() && soundsSecret(v.name) && !isExpansion(v.value.Text) {
			visit(v.name, v.entry, v.value)
		}
	}
}

func soundsSecret(name string) bool {
	name = strings.ToUpper(name)
	for _, ending := range [...]string{"TOKEN", "PASSWORD", "PASSPHRASE", "SECRET", "PRIVATE_KEY", "SECRET_ACCESS_KEY"} {
		if rest, found := strings.CutSuffix(name, ending); found && (rest == "" || strings.HasSuffix(rest, "_")) {
			return true
		}
	}
	return false
}

// isExpansion reports whether a value only repeats another variable, as $(NAME).
func isExpansion(value string) bool {
	return strings.HasPrefix(value, "$(") && strings.IndexByte(value, ')') == len(value)-1
}
