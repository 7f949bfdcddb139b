// Package substitution allows for text that some tool replaces before the
// server sees it: variables, SOPS's encrypted values, and templates.
//
// It knows nothing of charts or kustomizations, and runs no template.
package substitution

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/placeholder"
)

// Set makes such values unknown. It has no rules of its own.
var Set = rules.Set{Prepare: []func(*rules.Pass){prepare, openIfPartial, openIfTest, openIfBundleBase}}

// Loader reads manifests that are templates in languages other than Helm's.
type Loader struct{ load.Declining }

// Read handles such a template.
func (Loader) Read(input *load.Input) *rules.Unit { return readTemplate(input) }

func prepare(p *rules.Pass) {
	object := p.Object
	// In a Pulumi program "${x}" has a meaning of its own, which its reader knows.
	if object.Origin == rules.Resource {
		return
	}
	if sops := object.Root.Entry("sops"); len(sops.Entries()) > 0 {
		p.Mask(sops)
		object.Root.Items = slices.DeleteFunc(object.Root.Items, func(entry *syntax.Node) bool { return entry == sops })
	}
	if !p.InTarget() && !mayHoldPlaceholder(object.Root) {
		return
	}
	if object.Origin == rules.Manifest && !p.InTarget() {
		warnOfActions(p)
	}
	for _, entry := range slices.Clone(object.Root.Items) {
		if entry.Key != "program" || object.Kind != "Program" {
			placeholder.Forget(entry)
		}
	}
	placeholder.DropKeys(object.Root)
	if placeholder.In(object.Kind) || placeholder.In(object.APIVersion) {
		object.APIVersion, object.Kind, object.Schema = "", "", nil
	}
}

// mayHoldPlaceholder is a quick test that saves walking most objects.
func mayHoldPlaceholder(root *syntax.Node) bool {
	text := root.Span.Text()
	// An item of a list may take its values from an anchor outside its own text.
	return text == "" || strings.Contains(text, "$") || strings.Contains(text, "{{") || strings.Contains(text, "ENC[") ||
		strings.Contains(text, "%") || strings.Contains(text, "<path:") || strings.Contains(text, "((") ||
		root.Parent != nil && strings.Contains(text, "*")
}
