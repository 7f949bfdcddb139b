package pod

import (
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

const (
	maxRestartRules = 20
	maxExitCodes    = 255
)

func checkContainer(p *rules.Pass, container *syntax.Node) {
	expect.Required(p, container, "name", "image")
	expect.DNSLabel(p, container.Get("name"))
	checkImage(p, container.Get("image"))
	expect.Unique(p, "name", container.Get("ports"))
	expect.Unique(p, "resourceName", container.Get("resizePolicy"))
	checkEnvDiffers(p, container.Get("env"))
	checkMountsDiffer(p, container)
	checkContainerRestart(p, container)
	if policy, known := container.Get("restartPolicy").StrOr(""); known && policy != "Always" && isInit(container) {
		checkPlainInit(p, container)
	}
}

func checkPlainInit(p *rules.Pass, container *syntax.Node) {
	const why = "on an init container that runs to completion; restartPolicy: Always makes it a sidecar"
	if lifecycle := container.Get("lifecycle"); keepsLifecycle(lifecycle) {
		expect.Forbidden(p, lifecycle, why)
	}
	for _, probe := range [...]string{"livenessProbe", "readinessProbe", "startupProbe"} {
		expect.Forbidden(p, container.Get(probe), why)
	}
}

// keepsLifecycle reports whether a lifecycle certainly reaches validation. While the gate of stopSignal
// is closed, the server drops a lifecycle that has nothing else.
func keepsLifecycle(lifecycle *syntax.Node) bool {
	signal := lifecycle.Get("stopSignal")
	return signal == nil || signal.Present() || lifecycle.Get("postStart").Present() || lifecycle.Get("preStop").Present()
}

func isInit(container *syntax.Node) bool { return container.Name() == "initContainers" }

// checkImage finds the spaces that a template may hold but its pods may not.
func checkImage(p *rules.Pass, image *syntax.Node) {
	text, _ := image.Str()
	// Some controllers fill in an image that is only a space.
	if trimmed := strings.TrimSpace(text); trimmed != text && (trimmed != "" || isPod(p)) {
		finding := p.Report(rules.InvalidValue, image,
			"image %s has white space around it, which Kubernetes refuses in a pod", image.Show())
		if trimmed != "" {
			finding.Fix("Remove the white space", image.Set(trimmed))
		}
		if !isPod(p) {
			finding.As(rules.Warning)
		}
	}
}

func checkContainerRestart(p *rules.Pass, container *syntax.Node) {
	policy, restartRules := container.Get("restartPolicy"), container.Get("restartPolicyRules")
	isSidecar := isInit(container) && policy.Equals("Always")
	switch {
	case p.Release >= containerRestartRules:
		expect.NotBlank(p, container, "restartPolicy")
		expect.OneOf(p, policy, "Always", "OnFailure", "Never")
		expect.AtMostItems(p, restartRules, maxRestartRules)
		if restartRules.Filled() && policy.Absent() {
			p.Missing(container, "restartPolicy", "%s needs restartPolicy, since it has restartPolicyRules", p.Describe(container))
		}
		if isSidecar && p.Release < restartAllContainers {
			expect.Forbidden(p, restartRules, "on a sidecar before Kubernetes "+restartAllContainers.String())
		}
	case policy.Present() && !isSidecar:
		rule, verdict := InvalidRestartPolicy, "refuses"
		if p.Release == droppedRestartPolicy {
			rule, verdict = ineffectiveSetting, "drops"
		}
		p.Report(rule, policy,
			"Kubernetes %s %s this restartPolicy: before %s it belongs on the pod, and a container takes only Always, in initContainers",
			p.Release, verdict, containerRestartRules).Suggest("Remove "+p.Name(policy), policy.Remove())
	}
}

func checkRestartRule(p *rules.Pass, restartRule *syntax.Node) {
	expect.Required(p, restartRule, "action", "exitCodes")
	if p.Release < restartAllContainers {
		expect.OneOf(p, restartRule.Get("action"), "Restart")
	} else {
		expect.OneOf(p, restartRule.Get("action"), "Restart", "RestartAllContainers")
	}
	codes := restartRule.Get("exitCodes")
	expect.Required(p, codes, "operator")
	expect.OneOf(p, codes.Get("operator"), "In", "NotIn")
	expect.AtMostItems(p, codes.Get("values"), maxExitCodes)
}

// initContainersResize is the release from which a plain init container can be resized, though not restarted for it.
const initContainersResize = 36

func checkResizePolicy(p *rules.Pass, policy *syntax.Node) {
	container, restart := policy.Container().Container(), policy.Get("restartPolicy")
	isPlainInit := container.Name() == "initContainers" && container.Get("restartPolicy").Empty()
	if isPlainInit && p.Release >= initContainersResize && restart.Equals("RestartContainer") {
		p.Report(rules.InvalidValue, restart, "only a sidecar among init containers can be restarted for a resize; use NotRequired").
			Suggest("Change to NotRequired", restart.Set("NotRequired"))
	}
	expect.Required(p, policy, "resourceName", "restartPolicy")
	expect.OneOf(p, policy.Get("resourceName"), "cpu", "memory")
	expect.OneOf(p, restart, "NotRequired", "RestartContainer")
	if podPolicy := specOf(policy).Get("restartPolicy"); restart.Equals("RestartContainer") && podPolicy.Equals("Never") {
		p.Report(InvalidRestartPolicy, restart,
			"a resize cannot restart a container when the pod's restartPolicy is Never; use NotRequired").
			Suggest("Change to NotRequired", restart.Set("NotRequired")).See(podPolicy, "the pod's restartPolicy")
	}
}
