package custom

import (
	"context"
	"strings"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"pulumi-k8s-lsp/internal/syntax"
)

// defaultResults caches results, so that an edit rechecks only the default whose value or schema it changes.
var defaultResults memo[*field.Error]

// defaultPath is where judgeDefault's refusals start.
const defaultPath = "properties[value].default"

// checkDefault asks the server's own code whether a default fits its schema, and returns whether it does.
func (d *definition) checkDefault(s *syntax.Node, at place) bool {
	fallback := s.Get("default")
	if !fallback.Present() || at.inMap || at.inMetadata || s == d.top && fallback.Kind == syntax.Mapping || !s.Settled() {
		return true
	}
	refusal := defaultResults.get(excerptForDefault(s), judgeDefault)
	// The formats of Kubernetes names apply to defaults one release before they apply to objects.
	if refusal == nil || d.Release < nameFormatsSince-1 && strings.Contains(refusal.Detail, "of type k8s-") {
		return true
	}
	if hasFractionalBound(s) {
		return true
	}
	subject, where := "the default", strings.TrimPrefix(strings.TrimPrefix(refusal.Field, defaultPath), ".")
	if where != "" {
		subject += "'s " + shortenMessage(where)
	}
	reason := refusal.Detail
	if _, detail, ok := strings.Cut(reason, " in body "); ok {
		reason = detail
	}
	if reason == "" {
		reason = refusal.Type.String()
	}
	d.Report(invalidDefault, fallback, "%s does not fit its own schema: %s", subject, shortenMessage(reason))
	return false
}

// hasFractionalBound reports whether a schema bounds an integer by a fraction.
// Servers have cut the fraction off, where the code that judges defaults here does not.
func hasFractionalBound(s *syntax.Node) (found bool) {
	s.Visit(func(n *syntax.Node) {
		if _, whole := n.Int(); n.Kind == syntax.Float && !whole && n.Container().Get("type").Equals("integer") {
			found = found || n.Key == "minimum" || n.Key == "maximum" || n.Key == "multipleOf"
		}
	})
	return found
}

func judgeDefault(excerpt string) *field.Error {
	s := structuralOfExcerpt(excerpt)
	if s == nil {
		return nil
	}
	// The server takes the outermost schema for that of a whole object.
	holder := &structural.Structural{Generic: structural.Generic{Type: "object"}, Properties: map[string]structural.Structural{"value": *s}}
	refusals, err := defaulting.ValidateDefaults(context.Background(), nil, holder, false, true)
	if err != nil {
		return nil
	}
	// The server's errors come in no fixed order.
	var first *field.Error
	for _, refusal := range refusals {
		// Only recent releases reject a bound that its own type cannot hold.
		if strings.Contains(refusal.Detail, " value must be of type ") && !strings.HasPrefix(refusal.Detail, "Checked") {
			continue
		}
		if first == nil || refusal.Error() < first.Error() {
			first = refusal
		}
	}
	return first
}
