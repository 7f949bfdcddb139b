package workload

import (
	"strconv"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

func checkDeploymentStrategy(p *rules.Pass, strategy *syntax.Node) {
	const defaultPercent = 25
	settings := rollingUpdateOf(p, strategy)
	surge, surgeKnown := checkShare(p, settings.Get("maxSurge"), defaultPercent)
	unavailable, known := checkPart(p, settings.Get("maxUnavailable"), defaultPercent)
	if known && surgeKnown && surge == 0 && unavailable == 0 {
		reportStuck(p, settings)
	}
}

func checkDaemonSetStrategy(p *rules.Pass, strategy *syntax.Node) {
	// Unlike the other kinds, a DaemonSet ignores settings that its strategy does not use.
	if kind, _ := strategy.Get("type").StrOr("RollingUpdate"); kind != "RollingUpdate" {
		return
	}
	settings := strategy.Get("rollingUpdate")
	surge, surgeKnown := checkPart(p, settings.Get("maxSurge"), 0)
	unavailable, known := checkPart(p, settings.Get("maxUnavailable"), 1)
	switch {
	case !known || !surgeKnown:
	case surge == 0 && unavailable == 0:
		reportStuck(p, settings)
	case surge != 0 && unavailable != 0:
		finding := p.Report(invalidRollout, settings.Get("maxSurge"),
			"a DaemonSet can surge only with maxUnavailable: 0, and that is 1 unless set")
		if at := settings.Get("maxUnavailable"); at != nil {
			finding.Suggest("Set maxUnavailable to 0", at.Set(0))
		} else {
			finding.Suggest("Set maxUnavailable to 0", settings.Dialect().Insert(settings, syntax.Pairs{{Key: "maxUnavailable", Value: 0}}))
		}
	}
}

func checkStatefulSetStrategy(p *rules.Pass, strategy *syntax.Node) {
	expect.OneOfOrGated(p, strategy.Get("type"), []string{"RollingUpdate", "OnDelete"}, []string{"Recreate"})
	settings := rollingUpdateOf(p, strategy)
	expect.NonNegative(p, settings, "partition")
	if unavailable, known := checkPart(p, settings.Get("maxUnavailable"), 1); known && unavailable == 0 {
		p.Report(invalidRollout, settings.Get("maxUnavailable"), "maxUnavailable cannot be 0, or no pod could be replaced")
	}
}

// rollingUpdateOf returns the settings of a strategy that rolls, and refuses them in any other.
func rollingUpdateOf(p *rules.Pass, strategy *syntax.Node) *syntax.Node {
	settings := strategy.Get("rollingUpdate")
	kind, known := strategy.Get("type").StrOr("RollingUpdate")
	if kind == "RollingUpdate" {
		return settings
	}
	if known && settings.Present() {
		expect.Unset(p, invalidRollout, settings, "when type is "+strategy.Get("type").Show())
	}
	return nil
}

func reportStuck(p *rules.Pass, settings *syntax.Node) {
	p.Report(invalidRollout, settings.Get("maxUnavailable"), "maxUnavailable and maxSurge cannot both be 0, or no pod could be replaced").
		See(settings.Get("maxSurge"), "maxSurge")
}

// checkShare requires a count of pods or a percentage of them. It returns the
// number in either, or fallback for an absent value.
func checkShare(p *rules.Pass, node *syntax.Node, fallback int64) (amount int64, known bool) {
	text, isText := node.Str()
	if !isText {
		expect.AtLeast(p, node, 0)
		return node.IntOr(fallback)
	}
	digits, isPercent := strings.CutSuffix(text, "%")
	// Too many digits give the largest number.
	amount, _ = strconv.ParseInt(digits, 10, 64)
	switch {
	case digits == "" || strings.Trim(digits, "0123456789") != "":
		p.Report(invalidPercentage, node, "%s must be a whole number or a percentage such as \"25%%\", but is %s",
			p.Name(node), node.Show())
	case !isPercent:
		p.Report(invalidPercentage, node, "%s %s is a string, so it needs \"%%\"; for a number of pods, remove the quotes",
			p.Name(node), node.Show()).
			Suggest("Remove the quotes", node.Set(int(amount)))
	default:
		return amount, true
	}
	return 0, false
}

// checkPart is checkShare for a value that cannot exceed all pods.
func checkPart(p *rules.Pass, node *syntax.Node, fallback int64) (amount int64, known bool) {
	amount, known = checkShare(p, node, fallback)
	if _, isPercent := node.Str(); isPercent && amount > 100 {
		p.Report(invalidPercentage, node, "%s cannot be more than 100%%, but is %s", p.Name(node), node.Show())
		return 0, false
	}
	return amount, known
}
