package workload

import (
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// checkSelects demands that a workload's selector picks the pods of its template.
func checkSelects(p *rules.Pass, matchLabels, matchExpressions, template *syntax.Node) {
	meta := template.Get("metadata")
	labels := newLabelSet(meta.Get("labels"))
	unmet, found := firstUnmet(matchLabels, matchExpressions, labels.get)
	if !found || !template.Filled() {
		return
	}
	const message = "selector requires %s but the pod template has %s, so Kubernetes rejects this %s"
	var finding *rules.Finding
	if label := labels.get(unmet.key); label != nil {
		finding = p.Report(selectorMismatch, label, message, unmet, spellLabel(label), p.Object.Kind)
		if unmet.isEntry && unmet.node.Present() {
			// The selector cannot change once the object exists, so the label gives way.
			finding.Suggest("Change the label to match the selector", label.Set(unmet.node.Text))
		}
	} else {
		at, missing := labels.labels, syntax.Pairs{{Key: unmet.key, Value: unmet.node.Text}}
		if at == nil {
			at, missing = meta, syntax.Pairs{{Key: "labels", Value: missing}}
		}
		if at == nil {
			at, missing = template, syntax.Pairs{{Key: "metadata", Value: missing}}
		}
		finding = p.ReportKey(selectorMismatch, at, message, unmet, "no such label", p.Object.Kind)
		if unmet.isEntry && unmet.node.Present() {
			finding.Suggest("Add the label to the pod template", at.Dialect().Insert(at, missing))
		}
	}
	finding.See(unmet.node, "required here")
}

// demand is one entry of matchLabels or one item of matchExpressions.
type demand struct {
	node *syntax.Node
	key  string
	// isEntry tells key: value from an expression.
	isEntry bool
}

// firstUnmet returns the first demand of a selector that the labels certainly fail.
func firstUnmet(matchLabels, matchExpressions *syntax.Node, get func(string) *syntax.Node) (demand, bool) {
	for _, entry := range matchLabels.Entries() {
		wanted, known := entry.StrOr("")
		label := get(entry.Key)
		if value, ok := label.StrOr(""); known && (label == nil || ok && value != wanted) {
			return demand{entry, entry.Key, true}, true
		}
	}
	for _, expression := range matchExpressions.Elements() {
		if key, _ := expression.Get("key").Str(); key != "" && expression.Settled() && fails(expression, get(key)) {
			return demand{expression, key, false}, true
		}
	}
	return demand{}, false
}

func fails(expression, label *syntax.Node) bool {
	value, known := label.StrOr("")
	listed := false
	for _, item := range expression.Get("values").Elements() {
		text, _ := item.StrOr("")
		listed = listed || label != nil && text == value
	}
	switch operator, _ := expression.Get("operator").Str(); operator {
	case "In":
		return known && !listed
	case "NotIn":
		return known && listed
	case "Exists":
		return label == nil
	case "DoesNotExist":
		return known && label != nil
	}
	return false
}

// String spells the demand as kubectl does.
func (d demand) String() string {
	if d.isEntry {
		return spellLabel(d.node)
	}
	var values []string
	for _, value := range d.node.Get("values").Elements() {
		values = append(values, spellValue(value))
	}
	switch operator := d.node.Get("operator").Text; operator {
	case "Exists":
		return "label " + plain(syntax.Quote(d.key))
	case "DoesNotExist":
		return "no label " + plain(syntax.Quote(d.key))
	default:
		return plain(syntax.Quote(d.key + " " + strings.ToLower(operator) + " (" + strings.Join(values, ", ") + ")"))
	}
}

func spellLabel(label *syntax.Node) string {
	return plain(syntax.Quote(label.Key)) + "=" + spellValue(label)
}

func spellValue(value *syntax.Node) string {
	if value.Absent() {
		return ""
	}
	return plain(value.Show())
}

// plain takes the quotes off a shown text, and keeps its escapes.
func plain(quoted string) string {
	return strings.TrimSuffix(strings.TrimPrefix(quoted, `"`), `"`)
}

// labelSet looks up labels as syntax.Node.Get does, but in constant time.
type labelSet struct {
	labels *syntax.Node
	byKey  map[string]*syntax.Node // only for long mappings
}

// maxScanned is how many labels are quicker to scan than to index.
const maxScanned = 16

func newLabelSet(labels *syntax.Node) labelSet {
	set := labelSet{labels: labels}
	if entries := labels.Entries(); len(entries) > maxScanned {
		set.byKey = make(map[string]*syntax.Node, len(entries))
		for _, label := range entries {
			set.byKey[label.Key] = label
		}
	}
	return set
}

func (s labelSet) get(key string) *syntax.Node {
	if s.byKey == nil {
		return s.labels.Get(key)
	}
	if label := s.byKey[key]; label != nil || s.labels.Complete() {
		return label
	}
	return &syntax.Node{}
}
