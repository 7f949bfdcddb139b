package expect

import (
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// Ignored warns of a field that is set to no effect; why completes "… is ignored ".
func Ignored(p *rules.Pass, node *syntax.Node, why string) {
	if IsSet(node) {
		p.ReportKey(IgnoredField, node, "%s is ignored %s", p.Name(node), why).
			Suggest("Remove "+p.Name(node), node.Remove())
	}
}

// Superseded warns of a deprecated annotation, and names what to use instead.
func Superseded(p *rules.Pass, annotation *syntax.Node, successor string) {
	if annotation != nil && annotation.Known() {
		p.ReportKey(Deprecated, annotation, "the annotation %s is deprecated; use %s", p.Name(annotation), successor)
	}
}
