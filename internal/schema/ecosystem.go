package schema

import (
	_ "embed"
	"encoding/json"
	"strings"
	"sync"
)

// The popular custom resources are in tables like the bundle's, which schema/gen/crds writes.
var (
	//go:embed ecosystem/kinds.tsv
	ecosystemKindTable string
	//go:embed ecosystem/schemas.tsv
	ecosystemSchemaTable string
	//go:embed ecosystem/descriptions.tsv
	ecosystemDescriptionTable string
)

// ecosystemKinds is read only when a kind is not Kubernetes' own.
var ecosystemKinds = sync.OnceValue(func() map[kindKey]*Kind {
	kinds := make(map[kindKey]*Kind, strings.Count(ecosystemKindTable, "\n"))
	for line := range strings.Lines(ecosystemKindTable) {
		if !strings.HasPrefix(line, "#") {
			kind := parseEcosystemRow(strings.TrimSuffix(line, "\n"))
			kinds[kindKey{kind.APIVersion(), kind.Kind}] = kind
		}
	}
	return kinds
})

func parseEcosystemRow(line string) *Kind {
	kind := &Kind{Custom: true, Served: true, Pinned: true}
	kind.Group, kind.Version = SplitAPIVersion(nextColumn(&line))
	kind.Kind = nextColumn(&line)
	kind.Plural = nextColumn(&line)
	kind.ShortNames = strings.FieldsFunc(nextColumn(&line), func(r rune) bool { return r == ',' })
	kind.Namespaced = nextColumn(&line) == "namespaced"
	kind.Origin = nextColumn(&line)
	dropsStatus := nextColumn(&line) == "status"
	replicasPath := nextColumn(&line)
	kind.Type = sync.OnceValue(func() *Type { return compileVersion(expander{}.schema(line), dropsStatus, replicasPath) })
	return kind
}

// expander puts the schemas of the table together again, each once.
type expander map[string]packed

func (x expander) schema(id string) packed {
	if known, found := x[id]; found {
		return known
	}
	for text := range rows(ecosystemSchemaTable, id) {
		var keywords map[string]any
		if json.Unmarshal([]byte(text), &keywords) == nil {
			x[id] = packed(x.appendKeywords(nil, keywords))
		}
	}
	return x[id]
}

func (x expander) appendKeywords(to []byte, keywords map[string]any) []byte {
	return appendMapping(to, keywords, func(to []byte, keyword string, value any) []byte {
		if id, isID := value.(string); isID && (keyword == "items" || keyword == "additionalProperties") {
			return append(to, x.schema(id)...)
		}
		if properties, isMapping := value.(map[string]any); isMapping && keyword == "properties" {
			return appendMapping(to, properties, func(to []byte, _ string, property any) []byte {
				id, _ := property.(string)
				return append(to, x.schema(id)...)
			})
		}
		return appendJSON(to, value)
	})
}

// Keywords is a set of classes of schema keywords.
type Keywords uint8

// The classes.
const (
	// TypeKeywords give a value's shape.
	TypeKeywords Keywords = 1 << iota
	// RequiredKeywords name the fields that it must have.
	RequiredKeywords
	// RuleKeywords hold its CEL rules.
	RuleKeywords
	// NameKeywords list the names of its fields.
	NameKeywords
	// LimitKeywords are all others: patterns, formats, bounds, list keys and branches.
	LimitKeywords
)

var keywordsByName = map[string]Keywords{"type": TypeKeywords, "required": RequiredKeywords, "rules": RuleKeywords, "names": NameKeywords, "limits": LimitKeywords}

func parseKeywords(names string) (all Keywords) {
	for name := range strings.FieldsSeq(names) {
		all |= keywordsByName[name]
	}
	return all
}
