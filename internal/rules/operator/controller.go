package operator

import (
	"path"
	"slices"
	"strings"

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

func checkControllerDeployment(p *rules.Pass, root *syntax.Node) {
	pod := root.At("spec", "template", "spec")
	containers := pod.Get("containers").Elements()
	for _, container := range containers {
		if namesOperator(container.Get("image")) {
			namespace, _ := root.At("metadata", "namespace").Str()
			checkController(p, namespace, containerVariables(container), filesystem{
				mounts: container.Get("volumeMounts"), volumes: pod.Get("volumes"),
				prepared: len(containers) > 1 || !isUnset(pod.Get("initContainers")),
			})
		}
	}
}

func checkController(p *rules.Pass, namespace string, env environment, files filesystem) {
	if len(env.sources) == 0 && !slices.ContainsFunc(env.variables, func(v *variable) bool { return v.name == knownHostsVariable }) {
		return
	}
	if c := (checker{p, p.Index(), namespace}); c.index != nil {
		c.checkClient(&gitClient{name: "the controller", task: "look up a branch", env: env, files: files})
	}
}
