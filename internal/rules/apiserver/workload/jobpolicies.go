package workload

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/rules/apiserver/pod"
	"pulumi-k8s-lsp/internal/syntax"
)

const (
	maxPolicyItems = 20
	maxExitCodes   = 255
	maxIndexesText = 64 << 10
)

func checkFailurePolicy(p *rules.Pass, spec *syntax.Node) {
	policy := spec.Get("podFailurePolicy")
	if !policy.Present() {
		return
	}
	if replacement := spec.Get("podReplacementPolicy"); replacement.Equals("TerminatingOrFailed") {
		p.Report(invalidJobPolicy, replacement, "%s must be Failed in a Job with a podFailurePolicy", p.Name(replacement)).
			Suggest("Change to Failed", replacement.Set("Failed"))
	}
	expect.AtMostItems(p, policy.Get("rules"), maxPolicyItems)
	podSpec := spec.At("template", "spec")
	containers := pod.Containers(podSpec)
	for rule := range expect.Items(policy, "rules") {
		expect.Required(p, rule, "action")
		expect.ExactlyOne(p, rule, "onExitCodes", "onPodConditions")
		expect.AtMostItems(p, rule.Get("onPodConditions"), maxPolicyItems)
		if action := rule.Get("action"); action.Equals("FailIndex") && spec.Get("backoffLimitPerIndex").Absent() {
			p.Report(invalidJobPolicy, action, "FailIndex needs backoffLimitPerIndex on the Job")
		}
		if podSpec.Get("containers").Filled() {
			containers.Refers(p, pod.UndeclaredName, rule.At("onExitCodes", "containerName"), "container", "containers")
		}
	}
}

func checkExitCodes(p *rules.Pass, requirement *syntax.Node) {
	expect.Required(p, requirement, "operator", "values")
	expect.NotBlank(p, requirement, "containerName")
	values := requirement.Get("values")
	expect.AtMostItems(p, values, maxExitCodes)
	expect.Unique(p, "", values)
	previous := int64(math.MinInt64)
	for _, value := range values.Elements() {
		switch code, known := value.IntOr(0); {
		case !known:
		case code == 0 && requirement.Get("operator").Equals("In"):
			p.Report(invalidJobPolicy, value, "exit code 0 is not a failure, so operator In cannot list it")
		case code < previous:
			p.Report(invalidJobPolicy, value, "exit codes must be in ascending order, but %d follows %d", code, previous)
			return
		default:
			previous = code
		}
	}
}

func checkPodCondition(p *rules.Pass, pattern *syntax.Node) {
	expect.Required(p, pattern, "type")
	expect.QualifiedName(p, pattern.Get("type"))
	expect.OneOf(p, pattern.Get("status"), "True", "False", "Unknown")
}

func checkSuccessPolicy(p *rules.Pass, policy *syntax.Node, completions int64) {
	expect.Required(p, policy, "rules")
	expect.AtMostItems(p, policy.Get("rules"), maxPolicyItems)
	for rule := range expect.Items(policy, "rules") {
		indexes, count := rule.Get("succeededIndexes"), rule.Get("succeededCount")
		if indexes.Absent() {
			expect.AtLeastOne(p, rule, "succeededCount", "succeededIndexes")
		}
		available := completions
		if text, known := indexes.Str(); known {
			total, wrong := countIndexes(text, completions)
			if wrong != "" {
				p.Report(invalidJobPolicy, indexes, "%s %s %s", p.Name(indexes), indexes.Show(), wrong)
			} else {
				available = total
			}
		}
		expect.AtLeast(p, count, 0)
		if wanted, _ := count.Int(); wanted > available {
			p.Report(invalidJobPolicy, count, "%s is %d, but only %d indexes can succeed", p.Name(count), wanted, available)
		}
	}
}

// countIndexes reads a list such as 1,3-5,7, and returns how many indexes it has or what is wrong with it.
func countIndexes(text string, completions int64) (total int64, wrong string) {
	if text == "" || len(text) > maxIndexesText {
		return 0, expect.TooLong(text, maxIndexesText)
	}
	previous := int64(-1)
	for interval := range strings.SplitSeq(text, ",") {
		low, high, isRange := strings.Cut(interval, "-")
		if !isRange {
			high = low
		}
		first, firstErr := strconv.ParseInt(low, 10, 64)
		last, lastErr := strconv.ParseInt(high, 10, 64)
		switch {
		case firstErr != nil || lastErr != nil:
			return 0, "must list indexes and ranges, as in 1,3-5,7"
		case first <= previous || isRange && last <= first:
			return 0, "must be in ascending order, with no index twice"
		case last >= completions:
			return 0, fmt.Sprintf("has index %d, but indexes start at 0 and stay below completions", last)
		}
		total, previous = total+last-first+1, last
	}
	return total, ""
}
