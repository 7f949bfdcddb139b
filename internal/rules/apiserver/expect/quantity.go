package expect

import (
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// Arithmetic on a quantity takes time that grows with its digits and exponent,
// so one beyond these bounds counts as unknown.
const (
	maxQuantityLength   = 64
	maxQuantityExponent = 100
)

// Quantity returns the value of a known, well-formed resource quantity.
func Quantity(node *syntax.Node) (resource.Quantity, bool) {
	if !node.Scalar() || len(node.Text) > maxQuantityLength {
		return resource.Quantity{}, false
	}
	text := strings.TrimSpace(node.Text)
	if at := strings.IndexAny(text, "eE"); at >= 0 && at < len(text)-1 && text[at+1] != 'i' {
		if exponent, err := strconv.Atoi(text[at+1:]); err != nil || exponent > maxQuantityExponent || exponent < -maxQuantityExponent {
			return resource.Quantity{}, false
		}
	}
	quantity, err := resource.ParseQuantity(text)
	return quantity, err == nil
}

// CountedResources are the kinds of object that a quota counts under a name with no domain.
var CountedResources = []string{
	"pods", "services", "services.nodeports", "services.loadbalancers", "secrets", "configmaps",
	"persistentvolumeclaims", "replicationcontrollers", "resourcequotas",
}

// Amount requires that the quantity under a resource's name is not negative, and
// is whole if that resource is a count of objects or a vendor's.
func Amount(p *rules.Pass, entry *syntax.Node) {
	amount, ok := Quantity(entry)
	switch {
	case !ok:
	case amount.Sign() < 0:
		p.Report(rules.OutOfRange, entry, "%s cannot be negative, but is %s", p.Name(entry), entry.Show())
	case amount.MilliValue()%1000 == 0:
	case slices.Contains(CountedResources, entry.Key), isVendorResource(entry.Key):
		p.Report(rules.InvalidValue, entry, "%s comes in whole units, but is %s", p.Name(entry), entry.Show())
	}
}

// isVendorResource reports whether the server takes a name for a vendor's. It does only if a quota could name it too.
func isVendorResource(name string) bool {
	return strings.Contains(name, "/") && !strings.Contains(name, "kubernetes.io/") &&
		!strings.HasPrefix(name, "requests.") && QualifiedNameProblem("requests."+name) == ""
}

// Positive requires that a quantity is more than 0.
func Positive(p *rules.Pass, node *syntax.Node) {
	if amount, ok := Quantity(node); ok && amount.Sign() <= 0 {
		p.Report(rules.OutOfRange, node, "%s must be more than 0, but is %s", p.Name(node), node.Show())
	}
}
