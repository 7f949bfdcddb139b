package custom

import (
	"fmt"
	"math"
	"math/bits"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// The server's limits on the estimated cost of one rule, and of all in a schema.
const (
	maxRuleCost   = 10_000_000
	maxSchemaCost = 100_000_000
)

const costAdvice = "set maxItems, maxProperties and maxLength on what it reads and on the lists around it"

// checkRules checks a schema's x-kubernetes-validations, and returns whether it knows of no mistake.
func (d *definition) checkRules(s *syntax.Node, at place) bool {
	list := s.Get("x-kubernetes-validations")
	if !list.Filled() {
		return true
	}
	before := len(d.Findings())
	var texts strings.Builder
	for _, rule := range list.Elements() {
		d.checkRuleFields(s, rule)
		for _, key := range []string{"rule", "messageExpression"} {
			text, _ := rule.Get(key).Str()
			texts.WriteString(text + "\n")
		}
	}
	if len(d.Findings()) > before || !s.Settled() {
		return len(d.Findings()) == before
	}
	job := compilation{excerpt: excerptForRules(s, texts.String()), isObject: s == d.top || s.Get("x-kubernetes-embedded-resource").True()}
	results := job.run(d.Release)
	if results == nil {
		d.ReportKey(invalidRule, list, "a rule needs a value with a type, down to the items of lists and the values of maps")
	}
	for i, result := range results {
		d.checkCompiled(list.Items[i], result, at, func(release schema.Release) ruleResult { return job.run(release)[i] })
	}
	return len(d.Findings()) == before
}

func (d *definition) checkRuleFields(s, rule *syntax.Node) {
	expect.Required(d.Pass, rule, "rule")
	for _, key := range []string{"rule", "message", "messageExpression"} {
		if text, _ := rule.Get(key).Str(); text != "" && strings.TrimSpace(text) == "" {
			d.Report(invalidRule, rule.Get(key), "%s cannot be blank", key)
		}
	}
	hasBreak := func(n *syntax.Node) bool {
		text, _ := n.Str()
		return strings.ContainsAny(strings.TrimSpace(text), "\r\n")
	}
	if message := rule.Get("message"); hasBreak(message) {
		d.Report(invalidRule, message, "message must be one line")
	} else if hasBreak(rule.Get("rule")) && message.Empty() {
		d.Missing(rule, "message", `a rule of several lines needs a "message"`)
	}
	d.oneOf(rule.Get("reason"), "FieldValueInvalid", "FieldValueRequired", "FieldValueForbidden", "FieldValueDuplicate")
	path := rule.Get("fieldPath")
	if text, _ := path.Str(); text != "" && followFieldPath(&d.lookup, s, text) == nil {
		d.Report(invalidRule, path, "fieldPath must lead to a field below this value, written like .a.b or ['a.b'], but is %s", path.Show())
	}
}

func (d *definition) checkCompiled(rule *syntax.Node, result ruleResult, at place, in func(schema.Release) ruleResult) {
	text, message := rule.Get("rule"), rule.Get("messageExpression")
	count := at.count
	if count == unbounded {
		count = result.maxCount
	}
	switch cost := saturatingProduct(result.cost, count); {
	case result.ruleError != "":
		d.reportCompileError(text, result.ruleError, func(release schema.Release) bool { return in(release).ruleError == "" })
	case result.messageError != "":
		d.reportCompileError(message, result.messageError, func(release schema.Release) bool { return in(release).messageError == "" })
	case cost > maxRuleCost && d.Release >= matchesCostedSince && isAffordable(in(matchesCostedSince-1), count):
		d.Report(invalidRule, text, "from Kubernetes %s, the server estimates this rule at %s its cost limit; %s",
			schema.Release(matchesCostedSince), multiple(cost, maxRuleCost), costAdvice).As(rules.Warning)
	case cost > maxRuleCost:
		d.Report(invalidRule, text, "the server estimates this rule at %s its cost limit; %s", multiple(cost, maxRuleCost), costAdvice)
	case result.messageCost > maxRuleCost:
		d.Report(invalidRule, message, "the server estimates this message at %s its cost limit; %s",
			multiple(result.messageCost, maxRuleCost), costAdvice)
	case result.usesOldSelf && at.unkeyedList != nil:
		d.Report(invalidRule, text, "oldSelf cannot be used inside %s, whose old and new items cannot be paired; make it a map list",
			d.Name(at.unkeyedList)).
			See(at.unkeyedList, "this list needs x-kubernetes-list-type: map")
	case !result.usesOldSelf && rule.Get("optionalOldSelf").Present() && d.Release >= optionalOldSelfSince:
		d.ReportKey(invalidRule, rule.Get("optionalOldSelf"), "optionalOldSelf cannot be set for a rule that does not use oldSelf")
	default:
		d.cost += cost + result.messageCost
		if cost >= d.highest {
			d.highest, d.costliest = cost, text
		}
	}
}

// optionalOldSelfSince is the first release that does not drop optionalOldSelf.
const optionalOldSelfSince schema.Release = 30

func isAffordable(result ruleResult, count uint64) bool {
	return result.ruleError == "" && saturatingProduct(result.cost, count) <= maxRuleCost
}

func (d *definition) checkTotalCost() {
	if d.cost > maxSchemaCost {
		d.Report(invalidRule, d.costliest, "this is the costliest of rules estimated at %s their joint cost limit; %s",
			multiple(d.cost, maxSchemaCost), costAdvice)
	}
}

func multiple(cost, limit uint64) string {
	if cost/limit >= 100 {
		return "over 100 times"
	}
	return fmt.Sprintf("%.1f times", math.Ceil(10*float64(cost)/float64(limit))/10)
}

func saturatingProduct(a, b uint64) uint64 {
	if high, low := bits.Mul64(a, b); high == 0 {
		return low
	}
	return math.MaxUint64
}
