package custom

import (
	"cmp"
	"context"
	"slices"
	"sort"
	"strings"

	"github.com/google/cel-go/common/types"
	"k8s.io/apiserver/pkg/cel/common"

	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// judge runs a rule as the server does, and reports its verdict.
func (r *resource) judge(n *syntax.Node, t *schema.Type, rule *rule, value any, of *view) {
	refusals, remaining := rule.validator().Validate(context.Background(), nil, nil, value, nil, r.budget)
	r.budget = remaining
	// A rule that does not compile is the definition's mistake.
	if len(refusals) == 0 || strings.HasPrefix(refusals[0].Detail, "rule compile") {
		return
	}
	message := strings.TrimSpace(rule.Message)
	if remaining < 0 {
		r.report(ruleFailed, n, "%s is too costly for the server to check: %s", r.name(n), shortenMessage(cmp.Or(message, rule.Rule)))
		return
	}
	if message == "" {
		message = r.name(n) + " must meet the rule " + rule.Rule
	}
	// The evaluator's error may quote any part of the value.
	if detail := refusals[0].Detail; !isSensitive(n) && n.Settled() {
		if cause, _, failed := strings.Cut(detail, " evaluating rule: "); failed {
			message += " (the rule fails with: " + cause + ")"
		} else if rule.MessageExpression != "" && !strings.HasPrefix(detail, "failed rule: ") {
			message = detail
		}
	}
	at, others := subject(n, t, rule)
	if items, ok := value.([]any); ok && at == n {
		at = culprit(n, rule, items, of)
	}
	finding := r.report(ruleFailed, at, "%s", shortenMessage(message))
	for _, other := range others {
		finding.See(other, "the rule also reads %s", r.Name(other))
	}
}

// subject returns the smallest thing that a failed rule is about. Of several
// fields that is the last, which completes the conflict.
func subject(n *syntax.Node, t *schema.Type, rule *rule) (at *syntax.Node, others []*syntax.Node) {
	if path, _ := splitFieldPath(rule.FieldPath); len(path) > 0 {
		at, _ = follow(n, t, path)
		return at, nil
	}
	var read []*syntax.Node
	for _, r := range rule.reads {
		switch node, lacking := follow(n, t, r.path); {
		case lacking != nil && lacking.Default != "":
		case lacking != nil || node == n:
			// The fix may be to add the field.
			return node, nil
		case !slices.Contains(read, node):
			read = append(read, node)
		}
	}
	if len(read) == 0 {
		return n, nil
	}
	slices.SortFunc(read, func(a, b *syntax.Node) int { return b.Span.Start - a.Span.Start })
	return read[0], read[1:]
}

// follow returns the deepest node on a path that is written, and the field that it lacks, if any.
func follow(n *syntax.Node, t *schema.Type, path []string) (*syntax.Node, *schema.Field) {
	for _, key := range path {
		entry := n.Entry(key)
		if key == "name" && entry == nil && t != nil && t.Name == "meta/v1.ObjectMeta" {
			entry = n.Entry("generateName")
		}
		if entry == nil {
			return n, t.Field(key)
		}
		n, t = entry, t.Child(key)
	}
	return n, nil
}

// culprit returns the item with which a list stops passing a rule, or the list if it never passes.
func culprit(list *syntax.Node, rule *rule, items []any, of *view) *syntax.Node {
	program, err := rule.full()
	if err != nil {
		return list
	}
	fails := func(length int) bool {
		result, _, _ := program.Eval(&activation{self: common.UnstructuredToVal(items[:length], of)})
		return result != types.True
	}
	if fails(0) || len(items) != len(list.Items) {
		return list
	}
	if i := sort.Search(len(items), func(i int) bool { return fails(i + 1) }); i < len(items) {
		return list.Items[i]
	}
	return list
}

func isSensitive(n *syntax.Node) bool {
	return n.Is(syntax.Sensitive) || slices.ContainsFunc(n.Items, isSensitive)
}
