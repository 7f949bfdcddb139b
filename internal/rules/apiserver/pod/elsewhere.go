package pod

import (
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

// The checks here apply the rules for pods to the like parts of other kinds.

// DeprecatedVolume is a volume source that Kubernetes has given up.
var DeprecatedVolume = deprecatedVolume

// FractionalBytes is a size that is not a whole number of bytes.
var FractionalBytes = fractionalBytes

// CheckOverhead checks the resources that a RuntimeClass adds to each pod.
func CheckOverhead(p *rules.Pass, resources *syntax.Node) {
	checkResourceList(p, resources, ContainerResourceProblem)
}

// Overcommits reports whether a container may request less of a resource than its limit.
func Overcommits(name string) bool { return !isExtended(name) && !strings.HasPrefix(name, hugePages) }

// WarnOfFractionalBytes warns of a size that is not a whole number of bytes.
func WarnOfFractionalBytes(p *rules.Pass, size *syntax.Node) {
	if amount, ok := expect.Quantity(size); ok {
		warnOfFraction(p, size, amount)
	}
}

// CheckNodeLabels checks a map of labels that selects nodes.
func CheckNodeLabels(p *rules.Pass, labels *syntax.Node) { checkNodeSelector(p, labels) }

// WarnOfOldNodeLabel warns of a string that names a deprecated node label.
func WarnOfOldNodeLabel(p *rules.Pass, key *syntax.Node) { warnOfOldLabel(p, key) }

// CheckISCSI checks an iSCSI source, of a pod or of a PersistentVolume.
func CheckISCSI(p *rules.Pass, source *syntax.Node) { checkISCSI(p, source) }

// AmountOf returns the quantity in an entry of a resource list, where null is zero.
func AmountOf(entry *syntax.Node) (resource.Quantity, bool) { return amountOf(entry) }
