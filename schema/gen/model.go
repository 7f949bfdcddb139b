package main

import "strings"

// release is what one Kubernetes release publishes.
type release struct {
	minor int
	kinds []kind
	// types holds the structs by names such as core/v1.Pod.
	types map[string]*object
}

// kind is one version of one resource. Releases are minor numbers, and zero if unknown.
type kind struct {
	apiVersion, name                string
	typeName                        string
	namespaced                      bool
	introduced, deprecated, removed int
	// replacement is an apiVersion that has a kind of the same name.
	replacement string
	// servedFrom and servedTo are the bundled releases that serve it by default.
	servedFrom, servedTo int
}

type object struct {
	description string
	fields      []*field
}

type field struct {
	name string
	// notation is a scalar's word or a type's name, after any number of [] and map[].
	notation    string
	description string
	required    bool
	deprecated  bool
	unvalidated bool
	// defaultJSON is empty if the field has no default but its zero value.
	defaultJSON string
	// gates are the feature gates that the source names; gate is one that is off.
	gates    []string
	gate     string
	enum     []string
	listType string
	listKeys []string
	mergeKey string
}

// element returns the notation of the values inside the field's lists and maps.
func (f *field) element() string {
	return f.notation[strings.LastIndexByte(f.notation, ']')+1:]
}

// reachable returns the types that the kinds lead to through the fields that follow accepts.
func (r *release) reachable(kinds []kind, follow func(*field) bool) map[string]bool {
	seen := map[string]bool{}
	var visit func(name string)
	visit = func(name string) {
		if seen[name] || r.types[name] == nil {
			return
		}
		seen[name] = true
		for _, field := range r.types[name].fields {
			if follow(field) {
				visit(field.element())
			}
		}
	}
	for _, kind := range kinds {
		visit(kind.typeName)
	}
	return seen
}

// eachField visits every field, with a key such as core/v1.Pod.spec.
func (r *release) eachField(visit func(key string, f *field)) {
	for name, object := range r.types {
		for _, f := range object.fields {
			visit(name+"."+f.name, f)
		}
	}
}
