package schema

import "sync"

// operatorKinds returns the kinds of the Pulumi Kubernetes Operator, as the CRDs of its release 2.9 define them.
func operatorKinds(c *Catalog) []*Kind {
	// The pod types are the bulk, and Stack and Workspace share them.
	pods := sync.OnceValue(newPodTypes)
	kind := func(group, version, name, plural string, build func() *Type) *Kind {
		versions := []string{version}
		if name == "Stack" {
			versions = []string{"v1", "v1alpha1"}
		}
		return &Kind{
			Group: group, Version: version, Kind: name, Plural: plural, Versions: versions,
			Namespaced: true, Custom: true, Served: true, Origin: "built in (Pulumi Kubernetes Operator 2.9)",
			Type: sync.OnceValue(func() *Type {
				root := build()
				root.Field("status").Discarded = true
				root.Fields = append(root.Fields,
					optional("apiVersion", text(), "The API group and version of this object."),
					optional("kind", text(), "The kind of this object."),
					optional("metadata", c.Type("meta/v1.ObjectMeta"), "The name, namespace, labels and annotations of this object."))
				sortFields(root.Fields)
				return root
			}),
		}
	}
	return []*Kind{
		kind("pulumi.com", "v1", "Stack", "stacks", func() *Type { return stackV1(pods()) }),
		kind("pulumi.com", "v1alpha1", "Stack", "stacks", func() *Type { return stackV1alpha1(pods()) }),
		kind("pulumi.com", "v1", "Program", "programs", program),
		kind("auto.pulumi.com", "v1alpha1", "Workspace", "workspaces", func() *Type { return workspace(pods()) }),
		kind("auto.pulumi.com", "v1alpha1", "Update", "updates", update),
	}
}

// These are the builders of the operator's schemas. Each returns a new value.

func object(fields ...*Field) *Type {
	sortFields(fields)
	return &Type{Shape: Object, Fields: fields}
}

func optional(name string, t *Type, doc string) *Field {
	return &Field{Name: name, Type: t, Doc: say(doc)}
}

func required(name string, t *Type, doc string) *Field {
	return &Field{Name: name, Type: t, Doc: say(doc), Required: true}
}

func deprecated(name string, t *Type, doc string) *Field {
	return &Field{Name: name, Type: t, Doc: say("Deprecated: " + doc), Deprecated: true}
}

func defaulted(name, fallback, doc string) *Field {
	return &Field{Name: name, Type: text(), Doc: say(doc), Default: toJSON(fallback)}
}

func text(enum ...string) *Type { return &Type{Shape: String, Enum: enum} }
func boolean() *Type            { return &Type{Shape: Boolean} }
func integer32() *Type          { return &Type{Shape: Integer, Format: "int32"} }
func integer64() *Type          { return &Type{Shape: Integer, Format: "int64"} }
func timestamp() *Type          { return &Type{Shape: String, Format: "date-time"} }
func anything() *Type           { return &Type{Open: true} }
func mapOf(elem *Type) *Type    { return &Type{Shape: Map, Elem: elem} }

func listOf(elem *Type) *Type {
	if elem.Shape == Any {
		elem.Nullable = true
	}
	return &Type{Shape: List, Elem: elem}
}

func atomicList(elem *Type) *Type { return &Type{Shape: List, Elem: elem, ListType: "atomic"} }

func keyedList(key string, elem *Type) *Type {
	return &Type{Shape: List, Elem: elem, ListType: "map", ListKeys: []string{key}}
}

func limited(t *Type, constraints *Constraints) *Type {
	t.Constraints = constraints
	return t
}

func documented(t *Type, doc string) *Type {
	t.Doc = say(doc)
	return t
}

func generation() *Type { return limited(integer64(), &Constraints{Minimum: new(0.0)}) }

func conditions() *Field {
	return optional("conditions", keyedList("type", object(
		required("type", limited(text(), &Constraints{
			MaxLength: new(int64(316)),
			Pattern:   `^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$`,
		}), "What the condition is about, such as Ready."),
		required("status", text("True", "False", "Unknown"), "Whether the condition holds."),
		required("reason", limited(text(), &Constraints{
			MinLength: new(int64(1)), MaxLength: new(int64(1024)), Pattern: `^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$`,
		}), "The cause of the last change, as one word for programs."),
		required("message", limited(text(), &Constraints{MaxLength: new(int64(32768))}), "The cause of the last change, for people."),
		required("lastTransitionTime", timestamp(), "When the status last changed."),
		optional("observedGeneration", generation(), "The generation of the object that this was judged on."),
	)), "What the operator has observed about the object.")
}

func projectInfo(doc string) *Field {
	return optional("projectInfo", object(
		required("name", text(), "The name of the Pulumi project."),
		required("runtime", text(), "The project's language runtime, such as nodejs or yaml."),
	), doc)
}
