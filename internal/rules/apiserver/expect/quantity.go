package expect

import (
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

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
