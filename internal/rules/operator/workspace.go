package operator

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// workspace is what the controller builds from a Stack or a Workspace. Its
// nodes are the user's own; each is nil where nothing is written.
type workspace struct {
	checker
	release release
	isStack bool
	// stack is a Stack's spec. spec is a Workspace's, or that of a Stack's workspaceTemplate.
	stack, spec *syntax.Node
	// pod is the podTemplate's spec, and pulumi and fetch are its entries for those containers.
	pod, pulumi, fetch *syntax.Node
	// env holds the variables of container pulumi.
	env environment
	// rejected holds what a rule of this package has reported, and the pod rules must not.
	rejected map[*syntax.Node]bool
}

// The names that the controller gives.
const (
	pulumiContainer    = "pulumi"
	fetchContainer     = "fetch"
	bootstrapContainer = "bootstrap"
	shareVolume        = "share"
)

// containerLists are the fields of a pod that hold containers.
var containerLists = [...]string{"initContainers", "containers"}

func checkStack(p *rules.Pass, root *syntax.Node) {
	w := newWorkspace(p, root)
	if w.index = p.Index(); w.index == nil {
		return
	}
	w.release = stackRelease(p.Object.Schema)
	w.checkStackSource()
	w.checkGit()
	w.checkResourceRefs()
	w.checkConfig()
	w.checkBackend()
	w.checkSchedule()
	w.checkOldFields()
	w.checkProgramConfig()
	w.checkCommon()
}

func checkWorkspace(p *rules.Pass, root *syntax.Node) {
	w := newWorkspace(p, root)
	if w.index = p.Index(); w.index == nil {
		return
	}
	w.release = workspaceRelease(p.Object.Schema)
	w.checkCommon()
}

// checkCommon runs the rules that hold for a Stack and a Workspace alike.
func (w *workspace) checkCommon() {
	w.checkWorkspaceSource()
	w.checkPlaintext()
	if w.release > v1 {
		w.checkName()
		w.checkAccount()
		w.checkVariables()
		w.checkSettings()
		w.checkPodTemplate()
		w.checkKnownHosts()
		w.checkMergedPod()
	}
	w.checkLinks()
}

func newWorkspace(p *rules.Pass, root *syntax.Node) *workspace {
	w := &workspace{checker: checker{pass: p}, spec: root.Get("spec"), isStack: p.Object.Kind == "Stack", rejected: map[*syntax.Node]bool{}}
	w.namespace, _ = root.At("metadata", "namespace").Str()
	if w.isStack {
		w.stack, w.spec = w.spec, w.spec.At("workspaceTemplate", "spec")
	}
	w.pod = w.spec.At("podTemplate", "spec")
	w.pulumi = named(w.pod.Get("containers"), pulumiContainer)
	w.fetch = named(w.pod.Get("initContainers"), fetchContainer)
	w.env = w.pulumiVariables()
	return w
}

// reject reports on a node, or on a list item's name, and keeps it out of the merged pod.
func (w *workspace) reject(rule *rules.Rule, node *syntax.Node, format string, args ...any) *rules.Finding {
	w.rejected[node] = true
	return report(w.pass, rule, nameOf(node), format, args...)
}

// image returns the image that Pulumi runs in, or nil for the default.
func (w *workspace) image() *syntax.Node { return lastSet(w.spec.Get("image"), w.pulumi.Get("image")) }

// hasStockImage reports whether Pulumi certainly runs in one of its own images, which hold no project and no settings.
func (w *workspace) hasStockImage() bool {
	image, known := w.image().StrOr("pulumi/pulumi")
	return known && strings.HasPrefix(strings.TrimPrefix(image, "docker.io/"), "pulumi/pulumi")
}

// addsNoInitContainer reports whether only the built-in init containers certainly run.
func (w *workspace) addsNoInitContainer() bool {
	list := w.pod.Get("initContainers")
	return list.Complete() && !slices.ContainsFunc(list.Elements(), func(container *syntax.Node) bool {
		name := container.Get("name")
		return !name.Equals(bootstrapContainer) && (!name.Equals(fetchContainer) || w.hasNoSource())
	})
}

// lacks reports whether Pulumi certainly does not see the variable. An empty one counts as seen.
func (w *workspace) lacks(name string) bool { return w.isTransparent() && w.env.last(name) == nil }

// lacksValue is lacks, with an empty variable counting as none.
func (w *workspace) lacksValue(name string) bool {
	return w.isTransparent() && w.env.isBlank(name)
}

// isTransparent reports whether the variables that are written are all that Pulumi gets.
func (w *workspace) isTransparent() bool {
	return w.release > v1 && !w.env.open && len(w.env.sources) == 0 && w.hasStockImage() && w.addsNoInitContainer()
}
