package differential

import (
	"fmt"
	"io/fs"
	"strings"

	"k8s.io/apimachinery/pkg/util/yaml"

	"pulumi-k8s-lsp/internal/schema"
)

// Mutant is an object to be judged. A seed is one with no changes.
type Mutant struct {
	Kind   *schema.Kind
	Object map[string]any
	// Origin names the seed; Changes describe what was done to it.
	Origin  string
	Changes []string
}

// ReadSeeds reads the objects in a folder's YAML files, as one release knows
// them: without the kinds that it does not serve and the fields that it lacks.
func ReadSeeds(folder fs.FS, lookup func(apiVersion, kind string) *schema.Kind) ([]Mutant, error) {
	names, err := fs.Glob(folder, "*.yaml")
	if err != nil {
		return nil, err
	}
	var seeds []Mutant
	for _, name := range names {
		text, err := fs.ReadFile(folder, name)
		if err != nil {
			return nil, err
		}
		for i, document := range strings.Split(string(text), "\n---\n") {
			seed := Mutant{Origin: fmt.Sprintf("%s, document %d", name, i+1)}
			if err := yaml.Unmarshal([]byte(document), &seed.Object); err != nil {
				return nil, fmt.Errorf("%s: %w", seed.Origin, err)
			}
			seed.Kind = lookup(fmt.Sprint(seed.Object["apiVersion"]), fmt.Sprint(seed.Object["kind"]))
			if seed.Kind != nil && seed.Kind.Served {
				prune(seed.Object, seed.Kind.Type())
				seeds = append(seeds, seed)
			}
		}
	}
	return seeds, nil
}

func prune(value any, t *schema.Type) {
	if t == nil || t.Shape == schema.Any {
		return
	}
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			prune(item, t.Elem)
		}
	case map[string]any:
		for key, entry := range value {
			if field := t.Field(key); t.Child(key) == nil && !t.Open || field != nil && field.Gate != "" {
				delete(value, key)
			}
			prune(entry, t.Child(key))
		}
	}
}
