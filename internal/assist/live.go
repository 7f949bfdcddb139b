package assist

import (
	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/syntax"
)

// WithLive puts a field's value in the cluster at the top of a hover, which may be nil.
func (h *Hover) WithLive(field *engine.LiveField, at syntax.Location) *Hover {
	if h == nil {
		h = &Hover{Location: at}
	}
	value := words("In the cluster, at the last check: a value that is not shown")
	if field.Shown != "" {
		value = labelled("In the cluster, at the last check", field.Shown)
	}
	h.Prose = paragraphs(value, labelled("Managed by", field.Managers...), h.Prose)
	return h
}
