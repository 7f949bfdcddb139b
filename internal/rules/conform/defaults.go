package conform

import (
	"maps"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// CheckDefaults reports the required keys that a mapping of defaults lacks by mistake.
// Most are left out on purpose, so that a user must supply them. It does not look beneath the keys in except.
func (s *Schema) CheckDefaults(p *rules.Pass, defaults *syntax.Node, except []string) {
	checkDefaults(p, defaults, s.root, except)
}

func checkDefaults(p *rules.Pass, mapping *syntax.Node, owner *jsonschema.Schema, except []string) {
	owner = referent(owner)
	if owner == nil || mapping.Kind != syntax.Mapping {
		return
	}
	for _, name := range owner.Required {
		if mapping.Entry(name) == nil && !slices.Contains(except, name) {
			reportLacking(p, mapping, owner, name)
		}
	}
	for _, entry := range mapping.Items {
		if !slices.Contains(except, entry.Key) {
			checkDefaults(p, entry, owner.Properties[entry.Key], nil)
		}
	}
}

// referent follows a schema that only refers to another.
func referent(schema *jsonschema.Schema) *jsonschema.Schema {
	if schema != nil && schema.Ref != nil && len(schema.Properties) == 0 {
		return schema.Ref
	}
	return schema
}

func reportLacking(p *rules.Pass, mapping *syntax.Node, owner *jsonschema.Schema, name string) {
	declared := slices.Sorted(maps.Keys(owner.Properties))
	typo := slices.IndexFunc(mapping.Items, func(entry *syntax.Node) bool {
		return owner.Properties[entry.Key] == nil && rules.Nearest(entry.Key, declared) == name
	})
	switch property := referent(owner.Properties[name]); {
	case typo >= 0:
		// A closed schema has refused the key already.
		if entry := mapping.Items[typo]; owner.AdditionalProperties != false {
			p.ReportKey(Mismatch, entry, "the schema requires %s, and has no %s", syntax.Quote(name), syntax.Quote(entry.Key)).
				Suggest("Change to "+name, entry.Dialect().Rename(entry, name))
		}
	case property == nil:
	case property.Default != nil:
		p.ReportSpan(Mismatch, mapping, mapping.Heading(), "%s needs %s; Helm does not apply the schema's default",
			Subject(p, mapping), syntax.Quote(name))
	case slices.Equal(property.Types, []string{"array"}) && property.MinItems < 1,
		slices.Equal(property.Types, []string{"object"}) && len(property.Required) == 0:
		p.ReportSpan(Mismatch, mapping, mapping.Heading(), "%s needs %s, unless whoever installs the chart sets it",
			Subject(p, mapping), syntax.Quote(name)).As(rules.Warning)
	}
}
