package operator

import "pulumi-k8s-lsp/internal/syntax"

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
	for _, list := range containerLists {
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
			w.reject(envDuplicate, v.entry,
				"the operator sets %s itself, and a repeated variable stops it from ever creating the workspace; remove this one", v.name).
				Suggest("Remove "+v.name, v.entry.Remove())
			continue
		case earlier == nil || earlier.unclear || v.unclear:
		case earlier.layer == stackFields && v.layer == stackFields:
			w.reject(envDuplicate, v.entry,
				"%s already sets %s, and a repeated variable stops the operator from ever creating the workspace; keep one",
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
	finding := w.reject(envValueConflict, later.entry,
		"%s gets %s here and %s from %s; the merge keeps both, so Kubernetes refuses the workspace pod",
		syntax.Quote(later.name), here, there, origin)
	if earlier.entry != nil {
		finding.See(nameOf(earlier.entry), "also defined here")
	}
}
