package operator

import (
	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/references"
	"pulumi-k8s-lsp/internal/syntax"
)

// checkLinks compares the names and keys that the object mentions with the objects in the files.
func (w *workspace) checkLinks() {
	root, path := w.pass.Object.Root, w.pass.Source.Path
	typ := index.Workspace
	if w.isStack {
		typ = index.Stack
	}
	index.Links(root, typ, func(link index.Link) {
		reference, known := link.Reference(w.namespace)
		if !known || link.Optional || w.rejected[link.Namespace] || w.rejected[link.Part] {
			return
		}
		switch found := w.index.Resolve(&reference, path); {
		case link.Target == index.ServiceAccount || link.Target == index.Claim:
			// Workspaces of many namespaces often share an account's name, so only a typo is evidence.
			if found.None() && reference.Name != "default" {
				if mismatch := references.MissingName(w.index, &reference, path); mismatch != nil && mismatch.Suggestion != "" {
					w.reportMismatch(references.NotFound, link.Name, mismatch)
				}
			}
		case link.Target != index.Secret && link.Target != index.ConfigMap && link.Target != index.Program && link.Target != index.Stack:
		case found.None():
			mismatch := references.MissingName(w.index, &reference, path)
			if mismatch != nil && (link.Target != index.Stack || !root.At("metadata", "name").Equals(mismatch.Suggestion)) {
				w.reportMismatch(references.NotFound, link.Name, mismatch)
			}
		case reference.Use == index.ByKey:
			mismatch := references.MissingKey(found, &reference)
			if mismatch != nil && link.Part == nil {
				mismatch.Suggestion, link.Part = "", link.Name // the key is not the user's to choose
			}
			w.reportMismatch(references.KeyMissing, link.Part, mismatch)
		}
	})
}

func (w *workspace) reportMismatch(rule *rules.Rule, node *syntax.Node, mismatch *references.Mismatch) {
	if mismatch != nil {
		finding := report(w.pass, rule, node, "%s", mismatch.Message).SeeAt(mismatch.Related.Location, "%s", mismatch.Related.Message)
		finding.Group = rules.Operator
		finding.SuggestValue(node, mismatch.Suggestion)
	}
}
