package pod

import (
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/rules/apiserver/metadata"
	"pulumi-k8s-lsp/internal/syntax"
	"strconv"
)

const maxWeight = 100

// CheckNodeLabels checks a map of labels that selects nodes.
func CheckNodeLabels(p *rules.Pass, selector *syntax.Node) {
	expect.Labels(p, selector)
	for _, label := range selector.Entries() {
		if successor := successorOf(label.Key); successor != "" {
			finding := p.ReportKey(deprecatedNodeLabel, label, "node label %s is deprecated; use %s", label.Key, successor)
			if selector.Get(successor) == nil {
				finding.Suggest("Change to "+successor, selector.Dialect().Rename(label, successor))
			}
		}
	}
}

// WarnOfOldNodeLabel warns of a string that names a deprecated node label.
func WarnOfOldNodeLabel(p *rules.Pass, key *syntax.Node) {
	text, _ := key.Str()
	if successor := successorOf(text); successor != "" {
		p.Report(deprecatedNodeLabel, key, "node label %s is deprecated; use %s", text, successor).
			Suggest("Change to "+successor, key.Set(successor))
	}
}

// successorOf returns the label that replaces a deprecated one, or "".
func successorOf(label string) string {
	switch label {
	case "beta.kubernetes.io/arch":
		return "kubernetes.io/arch"
	case "beta.kubernetes.io/os":
		return "kubernetes.io/os"
	case "beta.kubernetes.io/instance-type":
		return "node.kubernetes.io/instance-type"
	case "failure-domain.beta.kubernetes.io/region":
		return "topology.kubernetes.io/region"
	case "failure-domain.beta.kubernetes.io/zone":
		return "topology.kubernetes.io/zone"
	case "node-role.kubernetes.io/master":
		return "node-role.kubernetes.io/control-plane"
	}
	return ""
}

func checkToleration(p *rules.Pass, toleration *syntax.Node) {
	key, value, effect := toleration.Get("key"), toleration.Get("value"), toleration.Get("effect")
	expect.QualifiedName(p, key)
	// The gated operators compare numbers, so with any other value no gate helps.
	comparisons := []string{"Gt", "Lt"}
	if text, known := value.StrOr(""); known {
		if _, err := strconv.ParseInt(text, 10, 64); err != nil {
			comparisons = nil
		}
	}
	expect.OneOfOrGated(p, toleration.Get("operator"), []string{"Equal", "Exists"}, comparisons)
	switch operator, _ := toleration.Get("operator").StrOr("Equal"); {
	case operator == "Equal" && key.Empty():
		p.ReportKey(invalidToleration, toleration, "a toleration needs a key, or operator: Exists to tolerate every taint")
	case operator == "Equal":
		expect.LabelValue(p, value)
	case operator == "Exists" && value.Filled():
		p.ReportKey(invalidToleration, value, "operator Exists tolerates any value; remove value, or use Equal").
			Suggest("Remove value", value.Remove())
	}
	if seconds := toleration.Get("tolerationSeconds"); seconds.Present() && effect.Known() && !effect.Equals("NoExecute") {
		p.ReportKey(invalidToleration, seconds, "%s needs effect: NoExecute, the only effect that evicts pods", p.Name(seconds)).
			Suggest("Remove "+p.Name(seconds), seconds.Remove())
	}
}

func checkNodeRequirement(p *rules.Pass, requirement *syntax.Node) {
	if requirement.Name() == "matchFields" {
		expect.Required(p, requirement, "key", "operator")
		expect.OneOf(p, requirement.Get("key"), "metadata.name")
		expect.OneOf(p, requirement.Get("operator"), "In", "NotIn")
		metadata.OneValue(p, requirement)
		expect.Strings(p, requirement.Get("values"), expect.DNSSubdomain)
		return
	}
	metadata.Requirement(p, requirement)
	WarnOfOldNodeLabel(p, requirement.Get("key"))
	for value := range expect.Items(requirement, "values") {
		// Where the server lets such a value through, it still matches no node.
		finding := expect.Valid(p, expect.InvalidLabel, value, expect.LabelValueProblem)
		if finding != nil && (p.Release < strictNodeValues || holderOf(requirement).Name() == "preference") {
			finding.As(rules.Warning)
		}
	}
}

func checkWeight(p *rules.Pass, term *syntax.Node) {
	expect.Required(p, term, "weight")
	expect.Between(p, term.Get("weight"), 1, maxWeight)
}

func checkAffinityTerm(p *rules.Pass, term *syntax.Node) {
	expect.Required(p, term, "topologyKey")
	expect.QualifiedName(p, term.Get("topologyKey"))
	expect.Strings(p, term.Get("namespaces"), expect.DNSLabel)
	checkLabelKeys(p, term)
}

func checkSpread(p *rules.Pass, spread *syntax.Node) {
	expect.Required(p, spread, "maxSkew", "topologyKey", "whenUnsatisfiable")
	expect.AtLeast(p, spread.Get("maxSkew"), 1)
	expect.AtLeast(p, spread.Get("minDomains"), 1)
	if spread.Get("whenUnsatisfiable").Equals("ScheduleAnyway") {
		expect.Forbidden(p, spread.Get("minDomains"), "unless whenUnsatisfiable is DoNotSchedule")
	}
	expect.NotBlank(p, spread, "nodeAffinityPolicy", "nodeTaintsPolicy")
	WarnOfOldNodeLabel(p, spread.Get("topologyKey"))
	checkLabelKeys(p, spread)
}

func checkSpreadsDiffer(p *rules.Pass, spreads *syntax.Node) {
	seen := map[[2]string]*syntax.Node{}
	for _, spread := range spreads.Elements() {
		at := spread.Get("topologyKey")
		key, _ := at.Str()
		action, _ := spread.Get("whenUnsatisfiable").Str()
		if first := seen[[2]string{key, action}]; first != nil {
			p.Report(expect.DuplicateEntry, at, "another constraint already spreads over %s with %s", at.Show(), action).
				See(first, "the other constraint")
		} else if key != "" && action != "" {
			seen[[2]string{key, action}] = at
		}
	}
}

// checkLabelKeys checks the keys whose values a term or constraint takes from the pod's own labels.
func checkLabelKeys(p *rules.Pass, term *syntax.Node) {
	match, mismatch := term.Get("matchLabelKeys"), term.Get("mismatchLabelKeys")
	expect.Strings(p, match, expect.QualifiedName)
	expect.Strings(p, mismatch, expect.QualifiedName)
	switch {
	case !term.Get("labelSelector").Absent():
		checkKeysSelectOnce(p, term)
	case match.Filled() || mismatch.Filled():
		p.Missing(term, "labelSelector", "matchLabelKeys and mismatchLabelKeys only add to a labelSelector, which is missing")
	default:
		p.ReportKey(ineffectiveSetting, term, "without a labelSelector, %s matches no pod", p.Describe(term))
	}
}

func checkKeysSelectOnce(p *rules.Pass, term *syntax.Node) {
	if !term.Get("matchLabelKeys").Filled() {
		return
	}
	selector, uses := term.Get("labelSelector"), map[string]int{}
	for _, label := range selector.Get("matchLabels").Entries() {
		uses[label.Key]++
	}
	for requirement := range expect.Items(selector, "matchExpressions") {
		key, _ := requirement.Get("key").Str()
		uses[key]++
	}
	// The server adds a Pod's own labels to the selector and then looks for repeats, so it lets one use through.
	allowed := 1
	if term.Name() == "topologySpreadConstraints" && p.Release < mergedSpreadKeys {
		allowed = 0
	}
	var opposed expect.Declared
	opposed.Add(term.Get("mismatchLabelKeys"))
	labels := p.Object.Root.At("metadata", "labels")
	isMerged := isPod(p) && allowed > 0 && len(labels.Entries()) <= maxCompared
	for node := range expect.Items(term, "matchLabelKeys") {
		key, _ := node.Str()
		if isMerged && labels.Get(key) != nil && labels.Get(key).Known() {
			uses[key]++
		}
		if other := opposed.Find(key); other != nil {
			p.Report(metadata.InvalidSelector, node, "%s cannot be in both matchLabelKeys and mismatchLabelKeys", node.Show()).
				See(other, "also here")
		} else if key != "" && uses[key] > allowed {
			p.Report(metadata.InvalidSelector, node,
				"%s is already selected on; keep it in one of labelSelector and matchLabelKeys, once", node.Show())
		}
	}
}
