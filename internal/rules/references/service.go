package references

import (
	"fmt"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

func checkService(r *rules.Reporter, x *index.Index, service *index.Object) {
	if service.Type != index.Service || service.Selector.Open {
		return
	}
	if len(service.Selector.Items) == 0 {
		checkWithoutSelector(r, x, service)
		return
	}
	if selected := x.Selected(service.Selector, service.Namespace, service.Path); selected.None() {
		checkSelector(r, x, service)
	} else {
		checkTargetPorts(r, x, service, selected)
	}
}

// checkPodSelector checks the selector of a PodDisruptionBudget or a NetworkPolicy.
func checkPodSelector(r *rules.Reporter, x *index.Index, o *index.Object) {
	selectsPods := o.Type == index.Budget || o.Type == index.NetworkPolicy
	if selectsPods && !o.Selector.Open && len(o.Selector.Items) > 0 && x.Selected(o.Selector, o.Namespace, o.Path).None() {
		checkSelector(r, x, o)
	}
}

// checkWithoutSelector reports a Service that has the name and port of a workload beside it, and nothing else to give it endpoints.
func checkWithoutSelector(r *rules.Reporter, x *index.Index, service *index.Object) {
	if service.Ports.Open || service.Name == "" {
		return
	}
	for _, t := range [...]index.Type{{Kind: "Endpoints"}, {Group: "discovery.k8s.io", Kind: "EndpointSlice"}} {
		nearest := x.OfType(t, service.Namespace, service.Path, 1)
		if len(nearest) > 0 && (nearest[0].Name == service.Name || index.Together(nearest[0].Path, service.Path)) {
			return
		}
	}
	for _, workload := range namesakes(x, service) {
		if workload.Pod != nil && index.Together(workload.Path, service.Path) && (nearMiss{workload: workload}).servesPorts(service) {
			r.ReportAt(selectorMissing, service.Locate(service.SpecAt),
				"this Service has no selector, so it gets no endpoints from %s, and connections to it are refused", describe(workload)).
				SeeAt(workload.Locate(workload.NameAt), "%s is defined here", describe(workload))
			return
		}
	}
}

func checkTargetPorts(r *rules.Reporter, x *index.Index, service *index.Object, selected index.Candidates) {
	for _, port := range service.Ports.Items {
		lacks := func(o *index.Object) bool { return !o.Pod.Ports.Open && o.Pod.Ports.Named(port.TargetName) == nil }
		if port.TargetName == "" || !selected.All(lacks) || mayBeInjected(port.TargetName) {
			continue
		}
		workload := first(selected.Objects)
		// One Service may spread its ports over the workloads of several files.
		serving := x.SelectedIf(service.Selector, service.Namespace, service.Path, func(o *index.Object) bool {
			return !lacks(o) && index.Together(o.Path, service.Path)
		})
		// A nearer workload that does not match may be given its labels later, as by kustomize.
		nearest := x.Workloads(service.Namespace, service.Path, 1)
		if len(serving.Objects) > 0 || mayBeOutdone(x, service, workload) ||
			len(nearest) > 0 && !asNear(service.Path, workload, nearest[0]) {
			continue
		}
		mismatch := &Mismatch{Related: definedAt(workload), Suggestion: rules.Nearest(port.TargetName, portNames(workload.Pod.Ports))}
		mismatch.Message = fmt.Sprintf("%s has no container port named %s, so this port gets no endpoints; %s",
			describe(workload), syntax.Quote(port.TargetName), advise(mismatch.Suggestion, portList(workload.Pod.Ports)))
		report(r, targetPortUnknown, service, port.TargetAt, mismatch)
	}
}

// mayBeInjected knows the ports of the sidecars that meshes add to a pod on admission.
func mayBeInjected(port string) bool {
	return strings.HasPrefix(port, "linkerd-") || strings.HasPrefix(port, "dapr-") || strings.Contains(port, "envoy")
}

// mayBeOutdone reports whether a workload with unknown labels is as near to the Service as this one.
func mayBeOutdone(x *index.Index, service, workload *index.Object) bool {
	return slices.ContainsFunc(x.Unlabelled(service.Namespace, service.Path).Objects, func(o *index.Object) bool {
		return o.Summary != workload.Summary && asNear(service.Path, o, workload)
	})
}
