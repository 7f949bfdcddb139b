package operator

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// chartName names the operator's chart and its image alike.
const chartName = "pulumi-kubernetes-operator"

// namesOperator reports whether a chart's or image's address ends in the operator's name.
func namesOperator(node *syntax.Node) bool {
	text, _ := node.Str()
	if !strings.Contains(text, chartName) {
		return false
	}
	text, _, _ = strings.Cut(text, "@")
	name, _, _ := strings.Cut(path.Base(text), ":")
	return strings.HasSuffix(name, chartName)
}

// IsChart reports whether a chart is the operator's, which is known without being fetched.
func IsChart(chart rules.RemoteChart) bool {
	return namesOperator(&syntax.Node{Kind: syntax.String, Text: chart.Name})
}

// managerContainer is the name of the controller's container.
const managerContainer = "manager"

func checkControllerDeployment(p *rules.Pass, root *syntax.Node) {
	pod := root.At("spec", "template", "spec")
	containers := pod.Get("containers").Elements()
	for _, container := range containers {
		isPatched := p.Object.Origin == rules.Patch && container.Get("name").Equals(managerContainer)
		if !isPatched && !namesOperator(container.Get("image")) {
			continue
		}
		client := controllerClient(containerVariables(container), filesystem{
			mounts: container.Get("volumeMounts"), volumes: pod.Get("volumes"),
			prepared: len(containers) > 1 || !isUnset(pod.Get("initContainers")),
		})
		declareController(p, container.Heading(), client)
		if namespace, _ := root.At("metadata", "namespace").Str(); namesOperator(container.Get("image")) {
			checkController(p, namespace, client)
		}
	}
}

func controllerClient(env environment, files filesystem) *gitClient {
	return &gitClient{name: "the controller", task: "look up a branch", env: env, files: files}
}

// checkController returns the finding on the controller's variable, or nil.
func checkController(p *rules.Pass, namespace string, client *gitClient) *rules.Finding {
	if len(client.env.sources) == 0 && len(client.env.knownHosts()) == 0 || p.Index() == nil {
		return nil
	}
	finding, _ := (&checker{p, p.Index(), namespace}).checkClient(client)
	return finding
}

// The names of an index.Controller. One with host keys has tried to give them, and any mistake in that is reported there.
const (
	withHosts    = "with host keys"
	withoutHosts = "without host keys"
)

// declareController lets Stacks know of an install, unless unknown values may settle it either way.
func declareController(p *rules.Pass, at syntax.Span, client *gitClient) {
	env, mounts, state := &client.env, client.files.mounts, withoutHosts
	switch {
	case at.Source == nil:
		return
	case len(env.knownHosts()) > 0 || slices.ContainsFunc(mounts.Elements(), mayMountDefaultHosts):
		state = withHosts
	case env.open || len(env.sources) > 0 || !mounts.Complete():
		return
	}
	metadata := &syntax.Node{Kind: syntax.Mapping, Key: "metadata", Span: at}
	metadata.Add(&syntax.Node{Kind: syntax.String, Key: "name", Text: state, Span: at.FirstLine()})
	root := &syntax.Node{Kind: syntax.Mapping, Span: at}
	root.Add(metadata)
	summary := index.Summarize(root, index.Controller.Group, index.Controller.Kind)
	summary.Conditional = true
	p.Declare(summary)
}

// checkControllerHosts reports a branch that the controller has no host keys to look up.
func (w *workspace) checkControllerHosts() {
	if !w.needsController() {
		return
	}
	const (
		advice = "in its chart's values, mount a known_hosts file with extraVolumes and extraVolumeMounts, and give the path as " +
			knownHostsVariable + " in extraEnv"
		maxTried = 16
	)
	at := cmp.Or(w.stack.Entry("branch"), w.stack.Entry("commit"))
	installs := w.index.OfType(index.Controller, "", w.pass.Source.Path, maxTried)
	switch {
	case slices.ContainsFunc(installs, func(install *index.Object) bool { return install.Name == withHosts }):
	case len(installs) > 0:
		w.pass.ReportKey(knownHostsController, at,
			"the controller looks this up over SSH, but its install gives it no host keys, so the Stack stalls; %s", advice).
			SeeAt(installs[0].Locate(installs[0].NameAt), "the operator is installed here")
	default:
		w.pass.ReportKey(knownHostsController, at, "the controller looks this up over SSH, so it needs the host keys too; %s", advice).
			As(rules.Info)
	}
}

func (w *workspace) needsController() bool {
	commit, known := w.stack.Get("commit").StrOr("")
	return w.isStack && known && !isHash(commit)
}
