package kustomize

import (
	"slices"
	"sync"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// configurationType describes a file that a kustomization lists under configurations.
var configurationType = sync.OnceValue(func() *schema.Type {
	text, flag := &schema.Type{Shape: schema.String}, &schema.Type{Shape: schema.Boolean}
	filter := slices.Concat(fields(text, "group version kind"), fields(flag, "isClusterScoped"))
	specs := listOf(object(filter, fields(text, "path"), fields(flag, "create")))
	return object(
		fields(specs, "namePrefix nameSuffix namespace commonLabels labels templateLabels volumeClaimTemplateLabels commonAnnotations varReference images replicas"),
		fields(listOf(object(filter, fields(specs, "fieldSpecs"))), "nameReference"))
})

// addConfiguration reads a file of further fields for the transformers.
func (b *builder) addConfiguration(item *syntax.Node) {
	for _, configuration := range b.settingsAt(item) {
		respell(configuration, configurationType())
		b.configurations = append(b.configurations, configuration)
		if wrong := misfit(configuration, configurationType()); wrong != nil {
			b.incomplete = true
			b.fail(buildFailure, wrong.Heading(), "a transformer configuration cannot have this here, so kustomize stops")
		}
	}
}

// settingsAt is documentsAt for a file that is no manifest, whose syntax nothing else reports.
func (b *builder) settingsAt(item *syntax.Node) []*syntax.Node {
	if found := locate(b.workspace, b.folder, textOf(item)); found.kind == regularFile {
		if source, err := sourceAt(b.workspace, found.path); err == nil {
			for _, problem := range yaml.Parse(source, yaml.Options{}).Problems {
				if problem.Fault == syntax.Malformed {
					b.fail(rules.SyntaxError, problem.Span, "%s", problem.Message)
				}
			}
		}
	}
	wasOpen := b.open
	b.open = false
	documents := b.documentsAt(item)
	b.open, b.incomplete = wasOpen, b.incomplete || b.open
	return documents
}

// misfit returns a field that a type lacks, or a value whose shape is not its type's, or nil.
func misfit(n *syntax.Node, t *schema.Type) *syntax.Node {
	if t == nil {
		return n
	}
	if t.Shape == schema.Any || n.Absent() {
		return nil
	}
	isMapping := t.Shape == schema.Object || t.Shape == schema.Map
	if isMapping != (n.Kind == syntax.Mapping) || (t.Shape == schema.List) != (n.Kind == syntax.List) || t.Shape == schema.Boolean && n.Kind != syntax.Bool {
		return n
	}
	for _, item := range n.Items {
		itemType := t.Elem
		if isMapping {
			itemType = t.Child(item.Key)
		}
		if wrong := misfit(item, itemType); wrong != nil {
			return wrong
		}
	}
	return nil
}
