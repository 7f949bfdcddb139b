package pod

import (
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

// checkPodResources requires that the containers fit in the resources of the whole pod.
func checkPodResources(p *rules.Pass, spec *syntax.Node) {
	resources := spec.Get("resources")
	limits, requests := resources.Get("limits"), resources.Get("requests")
	expect.Unset(p, expect.ForbiddenField, resources.Get("claims"), "for a whole pod; put claims in a container's resources")
	if len(limits.Entries())+len(requests.Entries()) > maxCompared {
		return
	}
	for _, request := range requests.Entries() {
		checkTotal(p, spec, request, "requests")
	}
	for _, limit := range limits.Entries() {
		switch {
		case strings.HasPrefix(limit.Key, hugePages):
			checkTotal(p, spec, limit, "limits")
		case isPod(p) && requests.Get(limit.Key) == nil:
			// The containers' total becomes the pod's request.
			checkTotal(p, spec, limit, "requests")
		}
		for container := range expect.Items(spec, "containers") {
			own := container.At("resources", "limits", limit.Key)
			amount, ok := AmountOf(own)
			if ceiling, known := AmountOf(limit); ok && known && amount.Cmp(ceiling) > 0 {
				p.Report(requestAboveLimit, own, "%s limit %s is above the whole pod's limit %s", p.Name(own), own.Show(), limit.Show()).
					See(limit, "the pod's limit")
			}
		}
	}
}

// checkTotal requires that a pod's entry covers its containers' entries in the given list.
func checkTotal(p *rules.Pass, spec, entry *syntax.Node, list string) {
	amount, known := AmountOf(entry)
	if total := peak(p, spec, list, entry.Key); known && total.Cmp(amount) > 0 && podResourceProblem(entry.Key) == "" {
		p.Report(requestAboveLimit, entry, "the pod's %s is %s, but the %s of its containers add up to %s",
			p.Name(entry), entry.Show(), list, total.String())
	}
}

// peak returns the most that containers need at one time. What is unknown
// counts as nothing, so the true figure is never lower.
func peak(p *rules.Pass, spec *syntax.Node, list, name string) resource.Quantity {
	need := func(container *syntax.Node) resource.Quantity {
		entry := container.At("resources", list, name)
		if entry == nil && isPod(p) {
			entry = container.At("resources", "limits", name)
		}
		amount, _ := AmountOf(entry)
		return amount
	}
	var running, startup resource.Quantity
	for container := range containers(spec) {
		amount := need(container)
		amount.Add(running)
		if !isInit(container) || container.Get("restartPolicy").Equals("Always") {
			running = amount
		} else if amount.Cmp(startup) > 0 {
			startup = amount
		}
	}
	if startup.Cmp(running) > 0 {
		return startup
	}
	return running
}
