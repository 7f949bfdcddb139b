package workload

import (
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/rules/apiserver/pod"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

const (
	// checkedTargetVersion is the release from which the server reads the apiVersion in an autoscaler's references.
	checkedTargetVersion schema.Release = 34
	scaleToZero          schema.Release = 37

	maxStabilization = 3600
	maxScalingPeriod = 1800
)

func checkAutoscaler(p *rules.Pass, root *syntax.Node) {
	expect.Required(p, root, "spec")
	spec := root.Get("spec")
	expect.Required(p, spec, "scaleTargetRef", "maxReplicas")
	expect.AtLeast(p, spec.Get("targetCPUUtilizationPercentage"), 1)
	fewest, most := spec.Get("minReplicas"), spec.Get("maxReplicas")
	expect.AtLeast(p, most, 1)
	switch low, known := fewest.Int(); {
	case !known:
	case low == 0 && p.Release < scaleToZero && !onlyMeasuresPods(spec.Get("metrics")):
		p.Report(rules.OutOfRange, fewest,
			"before Kubernetes %s, %s can be 0 only where the cluster enables the feature gate HPAScaleToZero",
			scaleToZero, p.Name(fewest)).As(rules.Warning)
	case low == 0 && p.Release < scaleToZero:
		p.Report(rules.OutOfRange, fewest, "%s must be at least 1; Kubernetes scales to 0 only from %s", p.Name(fewest), scaleToZero)
	case low == 0 && onlyMeasuresPods(spec.Get("metrics")) && p.Object.Schema.Version != "v1":
		p.Report(rules.OutOfRange, fewest, "scaling to 0 needs a metric of type Object or External, which exists without pods")
	case low < 0:
		expect.AtLeast(p, fewest, 1)
	default:
		if high, known := most.Int(); known && high < low {
			p.Report(rules.OutOfRange, most, "%s %d is less than %s %d", p.Name(most), high, p.Name(fewest), low).See(fewest, "the minimum")
		}
	}
}

func onlyMeasuresPods(metrics *syntax.Node) bool {
	for _, metric := range metrics.Elements() {
		if kind, known := metric.Get("type").Str(); !known || kind == "Object" || kind == "External" {
			return false
		}
	}
	return metrics.Complete()
}

func checkObjectReference(p *rules.Pass, reference *syntax.Node) {
	expect.Required(p, reference, "kind", "name")
	expect.Name(p, reference.Get("kind"), expect.PathSegmentProblem)
	expect.Name(p, reference.Get("name"), expect.PathSegmentProblem)
	node := reference.Get("apiVersion")
	apiVersion, known := node.StrOr("")
	if !known || p.Release < checkedTargetVersion {
		return
	}
	group, _ := schema.SplitAPIVersion(apiVersion)
	kind, _ := reference.Get("kind").Str()
	needsGroup := reference.Name() == "scaleTargetRef" && kind != "" && kind != "ReplicationController"
	isApps := kind == "Deployment" || kind == "StatefulSet" || kind == "ReplicaSet"
	switch {
	case needsGroup && node == nil:
		finding := p.Missing(reference, "apiVersion", "scaleTargetRef needs an apiVersion, such as apps/v1, from Kubernetes %s",
			checkedTargetVersion)
		if isApps {
			finding.Fix("Add apiVersion: apps/v1",
				reference.Dialect().Insert(reference, syntax.Pairs{{Key: "apiVersion", Value: "apps/v1"}}))
		}
	case needsGroup && group == "", strings.Count(apiVersion, "/") > 1:
		finding := p.Report(rules.InvalidValue, node, "apiVersion must be a group and a version, such as apps/v1, from Kubernetes %s",
			checkedTargetVersion)
		if isApps {
			finding.Fix("Change to apps/v1", node.Set("apps/v1"))
		}
	}
}

var (
	metricTypes   = []string{"Resource", "ContainerResource", "Pods", "Object", "External"}
	metricSources = []string{"resource", "containerResource", "pods", "object", "external"}
)

func checkMetric(p *rules.Pass, metric *syntax.Node) {
	expect.Required(p, metric, "type")
	kind := metric.Get("type")
	expect.OneOf(p, kind, metricTypes...)
	if !kind.Filled() {
		return
	}
	field := strings.ToLower(kind.Text[:1]) + kind.Text[1:]
	source := metric.Get(field)
	for _, other := range metricSources {
		if node := metric.Get(other); other != field && node.Present() {
			expect.Forbidden(p, node, "in a metric of type "+kind.Text+", which takes "+p.Spell(metric, field))
			return
		}
	}
	expect.Required(p, metric, field)
	expect.Required(p, source, "target")
	switch target := source.Get("target"); field {
	case "resource":
		expect.Required(p, source, "name")
		expect.ExactlyOne(p, target, "averageUtilization", "averageValue")
	case "containerResource":
		expect.Required(p, source, "name", "container")
		expect.Name(p, source.Get("name"), pod.ContainerResourceProblem)
		expect.DNSLabel(p, source.Get("container"))
		expect.ExactlyOne(p, target, "averageUtilization", "averageValue")
	case "pods":
		expect.Required(p, source, "metric")
		expect.Required(p, target, "averageValue")
	case "object":
		expect.Required(p, source, "metric", "describedObject")
		expect.AtLeastOne(p, target, "value", "averageValue")
	case "external":
		expect.Required(p, source, "metric")
		expect.ExactlyOne(p, target, "value", "averageValue")
	}
}

func checkMetricName(p *rules.Pass, metric *syntax.Node) {
	expect.Required(p, metric, "name")
	expect.Name(p, metric.Get("name"), expect.PathSegmentProblem)
}

func checkMetricTarget(p *rules.Pass, target *syntax.Node) {
	expect.Required(p, target, "type")
	expect.OneOf(p, target.Get("type"), "Utilization", "Value", "AverageValue")
	expect.AtLeast(p, target.Get("averageUtilization"), 1)
	expect.Positive(p, target.Get("value"))
	expect.Positive(p, target.Get("averageValue"))
}

func checkScalingRules(p *rules.Pass, scaling *syntax.Node) {
	expect.Between(p, scaling.Get("stabilizationWindowSeconds"), 0, maxStabilization)
	expect.NotBlank(p, scaling, "selectPolicy")
	expect.OneOf(p, scaling.Get("selectPolicy"), "Max", "Min", "Disabled")
	// Only an absent list gets the default policies.
	if scaling.Get("policies").Present() {
		expect.Required(p, scaling, "policies")
	}
	expect.Amount(p, scaling.Get("tolerance"))
}

func checkScalingPolicy(p *rules.Pass, policy *syntax.Node) {
	expect.Required(p, policy, "type", "value", "periodSeconds")
	expect.OneOf(p, policy.Get("type"), "Pods", "Percent")
	expect.AtLeast(p, policy.Get("value"), 1)
	expect.Between(p, policy.Get("periodSeconds"), 1, maxScalingPeriod)
}
