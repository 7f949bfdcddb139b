package schema

import (
	"slices"
	"strings"
)

// builtinName returns the bundle's name for a published definition of a
// built-in type, such as core/v1.Probe for io.k8s.api.core.v1.Probe, or "".
func builtinName(definition string) string {
	for _, module := range []string{
		"io.k8s.api.", "io.k8s.apimachinery.pkg.apis.", "io.k8s.apimachinery.pkg.",
		"io.k8s.apiextensions-apiserver.pkg.apis.", "io.k8s.kube-aggregator.pkg.apis.",
	} {
		if name, ok := strings.CutPrefix(definition, module); ok {
			if strings.Count(name, ".") < 2 {
				return name
			}
			return strings.Replace(name, ".", "/", 1)
		}
	}
	return ""
}

// correct replaces what a server publishes about a built-in type, and does not
// enforce, with what the bundle knows. A document does not say reliably which
// release it is from, so the most lenient one counts.
func correct(t *Type) {
	t.Constraints = nil
	t.Open = t.Open || t.Shape == Object && len(t.Fields) == 0
	var releases []*Type
	for release := Oldest; release <= Newest; release++ {
		releases = append(releases, Bundled(release).Type(t.Name))
	}
	for _, field := range t.Fields {
		var types []*Type
		required := true
		for _, bundled := range releases {
			if known := bundled.Field(field.Name); known != nil {
				types, required = append(types, known.Type), required && known.Required
				field.Default, field.Deprecated = known.Default, known.Deprecated
			}
		}
		field.Required = required && len(types) > 0
		field.Type = corrected(field.Type, types)
	}
}

// corrected returns the type of a field, given what is published and what each release has.
func corrected(published *Type, bundled []*Type) *Type {
	if len(bundled) == 0 {
		return published
	}
	switch newest := *bundled[len(bundled)-1]; {
	case newest.Shape != Object && newest.Elem == nil:
		values := slices.Clone(published.Enum)
		for _, t := range bundled {
			if t.Enum == nil {
				return t
			}
			values = append(values, t.Enum...)
		}
		slices.Sort(values)
		newest.Enum = slices.Compact(values)
		return &newest
	case published.Elem != nil && published.Name == "":
		var elems []*Type
		for _, t := range bundled {
			if t.Elem != nil {
				elems = append(elems, t.Elem)
			}
		}
		published.Elem = corrected(published.Elem, elems)
	}
	return published
}
