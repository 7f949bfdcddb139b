package kustomize

import (
	"slices"

	"pulumi-k8s-lsp/internal/rules"
)

// Destination gives the namespace on which all overlays agree, and one of the object's later names.
func (u *use) Destination(object *rules.Object) (to rules.Destination) {
	if len(object.Aliases) > 0 {
		to.Name = object.Aliases[len(object.Aliases)-1]
	}
	for _, l := range u.overlays() {
		for _, c := range l.changes() {
			if c.kind == "" && slices.Equal(c.path, []string{"metadata", "namespace"}) {
				to.NamespaceUnknown = to.NamespaceUnknown || c.value == "" || to.Namespace != "" && to.Namespace != c.value
				to.Namespace = c.value
			}
		}
	}
	return to
}
