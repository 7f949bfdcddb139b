package cluster

import (
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/rules/apiserver/pod"
	"pulumi-k8s-lsp/internal/syntax"
)

const maxUserPriority = 1_000_000_000

var systemPriorities = map[string]int64{"system-cluster-critical": 2_000_000_000, "system-node-critical": 2_000_001_000}

func checkPriorityClass(p *rules.Pass, class *syntax.Node) {
	expect.NotBlank(p, class, "preemptionPolicy")
	nameNode, value := class.At("metadata", "name"), class.Get("value")
	name, named := nameNode.StrOr("")
	priority, known := value.IntOr(0)
	switch fixed, builtIn := systemPriorities[name]; {
	case builtIn:
		if known && priority != fixed || class.Get("globalDefault").True() {
			p.Report(reservedForSystem, nameNode, "%s is built in: its value is %d, and it cannot be the global default", name, fixed)
		}
	case strings.HasPrefix(name, "system-"):
		p.Report(reservedForSystem, nameNode, `names that start with "system-" are kept for Kubernetes' own priority classes`)
	case named && priority > maxUserPriority:
		p.Report(reservedForSystem, value, "priorities above %d are kept for Kubernetes' own classes", maxUserPriority)
	}
}

func checkRuntimeClass(p *rules.Pass, class *syntax.Node) {
	expect.Required(p, class, "handler")
	expect.DNSLabel(p, class.Get("handler"))
	pod.CheckOverhead(p, class.At("overhead", "podFixed"))
	scheduling := class.Get("scheduling")
	pod.CheckNodeLabels(p, scheduling.Get("nodeSelector"))
	checkDistinct(p, scheduling.Get("tolerations"), "key", "operator", "value", "effect")
}
