package cluster

import (
	"cmp"
	"math"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

const (
	maxPrecedence   = 10000
	maxQueues       = 10_000_000
	defaultQueues   = 64
	defaultHandSize = 8
	// hashBits bounds the randomness that dealing a hand of queues may use.
	hashBits = 60
	// zeroShares is the release from which a v1 level may have no shares.
	zeroShares schema.Release = 30
)

func checkFlowSchema(p *rules.Pass, object *syntax.Node) {
	expect.Required(p, object, "spec")
	spec := object.Get("spec")
	expect.Required(p, spec, "priorityLevelConfiguration")
	expect.Required(p, spec.Get("priorityLevelConfiguration"), "name")
	expect.DNSSubdomain(p, spec.At("priorityLevelConfiguration", "name"))
	expect.Required(p, spec.Get("distinguisherMethod"), "type")
	expect.OneOf(p, spec.At("distinguisherMethod", "type"), "ByUser", "ByNamespace")
	precedence := spec.Get("matchingPrecedence")
	expect.Between(p, precedence, 0, maxPrecedence)
	number, known := precedence.IntOr(0)
	nameNode := object.At("metadata", "name")
	switch name, named := nameNode.StrOr(""); {
	case !named || !known:
	case name == "exempt" && number != 1, name == "catch-all" && number != maxPrecedence:
		p.Report(reservedForSystem, nameNode, "the FlowSchema %s is built in, and its spec cannot change", name)
	case name != "exempt" && number == 1:
		p.Report(reservedForSystem, precedence, `%s 1 is kept for the built-in FlowSchema "exempt"; use 2 or more`, p.Name(precedence))
	}
}

func checkFlowRule(p *rules.Pass, rule *syntax.Node) {
	expect.Required(p, rule, "subjects")
	expect.AtLeastOne(p, rule, "resourceRules", "nonResourceRules")
}

func checkFlowSubject(p *rules.Pass, subject *syntax.Node) {
	checkUnion(p, subject, "kind", "User", "Group", "ServiceAccount")
	expect.Required(p, subject.Get("user"), "name")
	expect.Required(p, subject.Get("group"), "name")
	account := subject.Get("serviceAccount")
	expect.Required(p, account, "name", "namespace")
	expect.DNSLabel(p, account.Get("namespace"))
	if !account.Get("name").Equals("*") {
		expect.DNSSubdomain(p, account.Get("name"))
	}
}

// checkUnion requires that a tag holds one of the values, and that the field of that name is the only one set.
func checkUnion(p *rules.Pass, parent *syntax.Node, tag string, values ...string) {
	expect.Required(p, parent, tag)
	expect.OneOf(p, parent.Get(tag), values...)
	chosen, _ := parent.Get(tag).Str()
	if chosen == "" {
		return
	}
	field := func(value string) string { return strings.ToLower(value[:1]) + value[1:] }
	for _, value := range values {
		if other := parent.Get(field(value)); value != chosen && other.Present() {
			expect.Forbidden(p, other, "unless "+tag+" is "+value)
			return
		}
	}
	if chosen != "Exempt" {
		expect.Required(p, parent, field(chosen))
	}
}

func checkVerbs(p *rules.Pass, rule *syntax.Node) {
	expect.Required(p, rule, "verbs")
	expect.EachOneOf(p, rule.Get("verbs"), "get", "list", "watch", "create", "update", "patch", "delete", "deletecollection", "proxy", "*")
	expect.Alone(p, rule.Get("verbs"), "*")
}

func checkResourceRule(p *rules.Pass, rule *syntax.Node) {
	checkVerbs(p, rule)
	expect.Required(p, rule, "apiGroups", "resources")
	if rule.Get("clusterScope").NotTrue() {
		expect.Required(p, rule, "namespaces")
	}
	expect.Strings(p, rule.Get("namespaces"), func(p *rules.Pass, namespace *syntax.Node) {
		if !namespace.Equals("*") {
			expect.DNSLabel(p, namespace)
		}
	})
	for _, field := range []string{"apiGroups", "resources", "namespaces"} {
		expect.Alone(p, rule.Get(field), "*")
	}
}

func checkURLRule(p *rules.Pass, rule *syntax.Node) {
	checkVerbs(p, rule)
	expect.Required(p, rule, "nonResourceURLs")
	expect.Alone(p, rule.Get("nonResourceURLs"), "*")
	expect.Strings(p, rule.Get("nonResourceURLs"), func(p *rules.Pass, item *syntax.Node) {
		expect.Valid(p, rules.InvalidValue, item, func(text string) string {
			if text != "*" &&
				(text[0] != '/' || strings.Contains(text, "//") || strings.ContainsAny(strings.TrimSuffix(text, "/*"), " *")) {
				return `must be a path such as /healthz or /logs/*, with no space or "//"`
			}
			return ""
		})
	})
}

func checkPriorityLevel(p *rules.Pass, object *syntax.Node) {
	expect.Required(p, object, "spec")
	spec := object.Get("spec")
	levelType := spec.Get("type")
	name, ok := object.At("metadata", "name").StrOr("")
	if ok && (levelType.Equals("Exempt") && name != "exempt" || levelType.Equals("Limited") && name == "exempt") {
		p.Report(reservedForSystem, levelType, `type Exempt belongs to the built-in level "exempt", and to no other`)
	}
	checkUnion(p, spec, "type", "Limited", "Exempt")
	limited := spec.Get("limited")
	for _, level := range []*syntax.Node{limited, spec.Get("exempt")} {
		expect.AtLeast(p, level.Get("nominalConcurrencyShares"), 0)
		expect.Between(p, level.Get("lendablePercent"), 0, 100)
	}
	if p.Release < zeroShares && strings.HasSuffix(p.Object.APIVersion, "/v1") {
		expect.AtLeast(p, limited.Get("nominalConcurrencyShares"), 1)
	}
	expect.AtLeast(p, limited.Get("borrowingLimitPercent"), 0)
	expect.Required(p, limited, "limitResponse")
	response := limited.Get("limitResponse")
	expect.Required(p, response, "type")
	expect.OneOf(p, response.Get("type"), "Queue", "Reject")
	if response.Get("type").Equals("Reject") {
		expect.Forbidden(p, response.Get("queuing"), "unless type is Queue")
	} else if response.Get("type").Equals("Queue") {
		expect.Required(p, response, "queuing")
		checkQueuing(p, response.Get("queuing"))
	}
}

// checkQueuing takes 0 for a field's default, as the server does.
func checkQueuing(p *rules.Pass, queuing *syntax.Node) {
	expect.AtLeast(p, queuing.Get("queueLengthLimit"), 0)
	expect.Between(p, queuing.Get("queues"), 0, maxQueues)
	expect.AtLeast(p, queuing.Get("handSize"), 0)
	queues, hasQueues := queuing.Get("queues").IntOr(0)
	hand, hasHand := queuing.Get("handSize").IntOr(0)
	queues, hand = cmp.Or(queues, defaultQueues), cmp.Or(hand, defaultHandSize)
	culprit := cmp.Or(queuing.Entry("handSize"), queuing.Entry("queues"))
	switch {
	case !hasQueues || !hasHand:
	case hand > queues:
		p.Report(rules.OutOfRange, culprit, "a hand of %d cannot be dealt from %d queues; lower %s",
			hand, queues, p.Spell(queuing, "handSize"))
	case math.Ceil(math.Log2(float64(queues))*float64(hand)) > hashBits:
		p.Report(rules.OutOfRange, culprit,
			"dealing a hand of %d from %d queues takes more than the %d bits of a request's hash; lower either", hand, queues, hashBits)
	}
}
