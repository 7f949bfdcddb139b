package workload

import (
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// checkSelects requires that a workload's selector picks the pods of its template.
func checkSelects(p *rules.Pass, matchLabels, matchExpressions, template *syntax.Node) {
	meta := template.Get("metadata")
	labels := meta.Get("labels")
	var lookup syntax.Lookup
	unmet, found := firstUnmet(matchLabels, matchExpressions, func(key string) *syntax.Node { return lookup.Get(labels, key) })
	if !found || !template.Filled() {
		return
	}
	const message = "selector requires %s but the pod template has %s, so Kubernetes rejects this %s"
	var finding *rules.Finding
	if label := labels.Get(unmet.key); label != nil {
		finding = p.Report(selectorMismatch, label, message, unmet, spellLabel(label), p.Object.Kind)
		if unmet.isEntry && unmet.node.Present() {
			// The selector cannot change once the object exists, so the fix changes the label.
			finding.Suggest("Change the label to match the selector", label.Set(unmet.node.Text))
		}
	} else {
		at, missing := labels, syntax.Pairs{{Key: unmet.key, Value: unmet.node.Text}}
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

// requirement is one entry of matchLabels or one item of matchExpressions.
type requirement struct {
	node *syntax.Node
	key  string
	// isEntry tells key: value from an expression.
	isEntry bool
}

// firstUnmet returns the first requirement of a selector that the labels certainly fail.
func firstUnmet(matchLabels, matchExpressions *syntax.Node, get func(string) *syntax.Node) (requirement, bool) {
	for _, entry := range matchLabels.Entries() {
		wanted, known := entry.StrOr("")
		label := get(entry.Key)
		if value, ok := label.StrOr(""); known && (label == nil || ok && value != wanted) {
			return requirement{entry, entry.Key, true}, true
		}
	}
	for _, expression := range matchExpressions.Elements() {
		if key, _ := expression.Get("key").Str(); key != "" && expression.Settled() && fails(expression, get(key)) {
			return requirement{expression, key, false}, true
		}
	}
	return requirement{}, false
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

// String spells the requirement as kubectl does.
func (d requirement) String() string {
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
