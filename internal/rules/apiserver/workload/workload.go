// Package workload holds the API server's rules for the kinds that run pods,
// and for the autoscalers and disruption budgets that govern them.
//
// It knows of a pod template only what a workload requires beyond package pod.
package workload

import (
	"embed"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
)

var (
	selectorMismatch  = expect.ErrorRule("selector-mismatch")
	generatedSelector = expect.ErrorRule("generated-selector")
	invalidRollout    = expect.ErrorRule("invalid-rollout")
	invalidPercentage = expect.ErrorRule("invalid-percentage")
	invalidJobPolicy  = expect.ErrorRule("invalid-job-policy")
	invalidSchedule   = expect.ErrorRule("invalid-schedule")
	invalidTimeZone   = expect.ErrorRule("invalid-time-zone")
)

//go:embed pages
var pages embed.FS

// Set holds the rules for workloads.
var Set = rules.Set{
	Rules: []*rules.Rule{
		selectorMismatch, generatedSelector, invalidRollout, invalidPercentage, invalidJobPolicy, invalidSchedule, invalidTimeZone,
	},
	Pages: pages,
	Checks: []rules.Check{
		{Kind: "apps/Deployment", Run: checkDeployment},
		{Kind: "apps/ReplicaSet", Run: checkReplicaSet},
		{Kind: "apps/DaemonSet", Run: checkDaemonSet},
		{Kind: "apps/StatefulSet", Run: checkStatefulSet},
		{Kind: "apps/ControllerRevision", Run: checkRevision},
		{Kind: "/ReplicationController", Run: checkReplicationController},
		{Kind: "/PodTemplate", Run: checkPodTemplate},
		{Kind: "batch/Job", Run: checkJob},
		{Kind: "batch/CronJob", Run: checkCronJob},
		{Kind: "autoscaling/HorizontalPodAutoscaler", Run: checkAutoscaler},
		{Type: "policy/v1.PodDisruptionBudgetSpec", Run: checkBudget},
		{Type: "batch/v1.PodFailurePolicyOnExitCodesRequirement", Run: checkExitCodes},
		{Type: "batch/v1.PodFailurePolicyOnPodConditionsPattern", Run: checkPodCondition},
		{Type: "autoscaling/*.CrossVersionObjectReference", Run: checkObjectReference},
		{Type: "autoscaling/v2.MetricSpec", Run: checkMetric},
		{Type: "autoscaling/v2.MetricIdentifier", Run: checkMetricName},
		{Type: "autoscaling/v2.MetricTarget", Run: checkMetricTarget},
		{Type: "autoscaling/v2.HPAScalingRules", Run: checkScalingRules},
		{Type: "autoscaling/v2.HPAScalingPolicy", Run: checkScalingPolicy},
	},
}
