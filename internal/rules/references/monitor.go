package references

import (
	"fmt"
	"slices"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// checkMonitor warns of a ServiceMonitor or PodMonitor for which Prometheus would find no target.
func checkMonitor(r *rules.Reporter, x *index.Index, monitor *index.Object) {
	if !monitor.IsMonitor() || len(monitor.Selector.Items) == 0 || monitor.Selector.Open {
		return
	}
	isWatched := func(o *index.Object) bool { return monitor.SelectsIn(o.Namespace) }
	if selected := x.Monitored(monitor, isWatched); !selected.None() {
		checkMonitoredPorts(r, x, monitor, selected)
		return
	}
	nearby := x.OfType(index.Service, "", monitor.Path, neighbours)
	if monitor.Type == index.PodMonitor {
		nearby = x.Workloads("", monitor.Path, neighbours)
	}
	if slices.ContainsFunc(nearby, func(o *index.Object) bool { return isWatched(o) && monitoredLabels(monitor, o).Open }) {
		return
	}
	if elsewhere := x.Monitored(monitor, func(*index.Object) bool { return true }); len(elsewhere.Objects) > 0 && !elsewhere.Crowded {
		other := first(elsewhere.Objects)
		message := fmt.Sprintf("this selects %s, but does not look in its namespace; add %s to namespaceSelector.matchNames",
			describe(other), syntax.Quote(other.Namespace))
		report(r, selectorNearMiss, monitor, monitor.Selector.Items[0].KeyAt, &Mismatch{Message: message, Related: definedAt(other)})
		return
	}
	for _, other := range nearby {
		wanted, actual := onlyTypo(monitor.Selector, monitoredLabels(monitor, other))
		if actual != nil && isWatched(other) && !other.Built {
			mismatch := &Mismatch{Related: definedAt(other), Suggestion: actual.Value}
			mismatch.Message = fmt.Sprintf("selector requires %s but %s has %s, so Prometheus finds no target in these files",
				pair(wanted), describe(other), pair(actual))
			report(r, selectorNearMiss, monitor, wanted.ValueAt, mismatch)
			return
		}
	}
}

func monitoredLabels(monitor, o *index.Object) index.Labels {
	if monitor.Type == index.PodMonitor {
		return o.Pod.Labels
	}
	return o.Labels
}

// onlyTypo returns the one pair of a selector that the labels lack, if they have its value with a typo. Otherwise actual is nil.
func onlyTypo(selector, labels index.Labels) (wanted, actual *index.Label) {
	for i := range selector.Items {
		own := &selector.Items[i]
		switch label := labels.Get(own.Key); {
		case label != nil && label.Value == own.Value:
		case label == nil || actual != nil || !looksAlike(label.Value, own.Value):
			return nil, nil
		default:
			wanted, actual = own, label
		}
	}
	return wanted, actual
}

func checkMonitoredPorts(r *rules.Reporter, x *index.Index, monitor *index.Object, selected index.Candidates) {
	portsOf, rule := func(o *index.Object) index.Ports { return o.Ports }, servicePortUnknown
	if monitor.Type == index.PodMonitor {
		portsOf, rule = func(o *index.Object) index.Ports { return o.Pod.Ports }, targetPortUnknown
	}
	for _, port := range monitor.Ports.Items {
		lacks := func(o *index.Object) bool { return !portsOf(o).Open && portsOf(o).Named(port.TargetName) == nil }
		if port.TargetName == "" || !selected.All(lacks) || mayBeInjected(port.TargetName) {
			continue
		}
		serving := x.Monitored(monitor, func(o *index.Object) bool { return monitor.SelectsIn(o.Namespace) && !lacks(o) })
		if !serving.None() {
			continue
		}
		other := first(selected.Objects)
		mismatch := &Mismatch{Related: definedAt(other), Suggestion: rules.Nearest(port.TargetName, portNames(portsOf(other)))}
		mismatch.Message = fmt.Sprintf("%s has no port named %s, so Prometheus finds no target; %s",
			describe(other), syntax.Quote(port.TargetName), advise(mismatch.Suggestion, portList(portsOf(other))))
		report(r, rule, monitor, port.TargetAt, mismatch)
	}
}
