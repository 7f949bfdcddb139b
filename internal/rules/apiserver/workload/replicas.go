package workload

import (
	"math"
	"strconv"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/rules/apiserver/metadata"
	"pulumi-k8s-lsp/internal/rules/apiserver/pod"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

const (
	defaultProgressDeadline = 600
	rollbackAnnotation      = "deprecated.deployment.rollback.to"
	// objectRevisions is the release from which a ControllerRevision's data must be a mapping.
	objectRevisions schema.Release = 31
)

// checkController checks what Deployments, StatefulSets, DaemonSets and ReplicaSets share, and returns the spec.
func checkController(p *rules.Pass, root *syntax.Node) *syntax.Node {
	expect.Required(p, root, "spec")
	spec := root.Get("spec")
	expect.Required(p, spec, "selector", "template")
	selector := spec.Get("selector")
	labels, expressions := selector.Get("matchLabels"), selector.Get("matchExpressions")
	if selector.Present() && labels.Empty() && expressions.Empty() {
		p.ReportKey(metadata.InvalidSelector, selector,
			"an empty selector would take every pod in the namespace; list the template's labels under matchLabels")
	}
	checkSelects(p, labels, expressions, spec.Get("template"))
	checkLongRunning(p, spec)
	return spec
}

func checkLongRunning(p *rules.Pass, spec *syntax.Node) {
	expect.NonNegative(p, spec, "replicas", "minReadySeconds")
	podSpec := spec.At("template", "spec")
	if policy := podSpec.Get("restartPolicy"); policy.Filled() && !policy.Equals("Always") {
		p.Report(pod.InvalidRestartPolicy, policy, "a %s keeps its pods running, so %s must be Always; for pods that finish, use a Job",
			p.Object.Kind, p.Name(policy)).
			Suggest("Change to Always", policy.Set("Always"))
	}
	if deadline := podSpec.Get("activeDeadlineSeconds"); deadline.Present() {
		expect.Forbidden(p, deadline, "in a "+p.Object.Kind+", which keeps its pods running")
	}
}

func checkReplicaSet(p *rules.Pass, root *syntax.Node) { checkController(p, root) }

func checkReplicationController(p *rules.Pass, root *syntax.Node) {
	expect.Required(p, root, "spec")
	spec := root.Get("spec")
	expect.Required(p, spec, "template")
	selector, template := spec.Get("selector"), spec.Get("template")
	if selector.Empty() && template.Filled() && template.At("metadata", "labels").Empty() {
		p.Missing(spec, "selector", "a ReplicationController needs a selector, or labels in its template to make one from")
	}
	checkSelects(p, selector, nil, template)
	checkLongRunning(p, spec)
}

func checkDeployment(p *rules.Pass, root *syntax.Node) {
	spec := checkController(p, root)
	expect.NonNegative(p, spec, "revisionHistoryLimit", "progressDeadlineSeconds")
	if root.At("metadata", "annotations", rollbackAnnotation).Filled() {
		checkCounter(p, root, rollbackAnnotation, 0)
	}
	checkDeploymentStrategy(p, spec.Get("strategy"))
	deadline, ready := spec.Get("progressDeadlineSeconds"), spec.Get("minReadySeconds")
	allowed, deadlineKnown := deadline.IntOr(defaultProgressDeadline)
	needed, readyKnown := ready.IntOr(0)
	switch {
	case !deadlineKnown || !readyKnown || allowed > needed:
	case deadline.Absent():
		p.Report(invalidRollout, ready, "%s must be less than progressDeadlineSeconds, which is %d unless set", p.Name(ready), allowed)
	default:
		p.Report(invalidRollout, deadline, "%s must be more than minReadySeconds, which is %d, or no rollout could finish in time",
			p.Name(deadline), needed).
			See(ready, "minReadySeconds")
	}
}

func checkDaemonSet(p *rules.Pass, root *syntax.Node) {
	spec := checkController(p, root)
	expect.NonNegative(p, spec, "revisionHistoryLimit")
	checkCounter(p, root, "deprecated.daemonset.template.generation", math.MinInt64)
	checkDaemonSetStrategy(p, spec.Get("updateStrategy"))
}

// checkCounter checks an annotation that stands for an integer field of a removed API version.
func checkCounter(p *rules.Pass, root *syntax.Node, key string, lowest int64) {
	annotation := root.At("metadata", "annotations", key)
	if text, known := annotation.Str(); known {
		if count, err := strconv.ParseInt(text, 10, 64); err != nil || count < lowest {
			p.Report(metadata.InvalidAnnotation, annotation, "Kubernetes reads %s as a count, which %s is not", key, annotation.Show())
		}
	}
}

func checkPodTemplate(p *rules.Pass, root *syntax.Node) { expect.Required(p, root, "template") }

func checkRevision(p *rules.Pass, root *syntax.Node) {
	expect.NonNegative(p, root, "revision")
	switch data := root.Get("data"); {
	case data.Absent():
		expect.Required(p, root, "data")
	case data.Present() && data.Kind != syntax.Mapping && p.Release >= objectRevisions:
		p.Report(rules.InvalidValue, data, "data must be a mapping, but is %s", data.Kind)
	}
}
