package schema

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// compiler turns the OpenAPI schemas of CRDs and documents into types.
type compiler struct {
	// resolve returns the type that a $ref names. It is nil for a CRD, which may have none.
	resolve func(ref string) *Type
	// shared, which may be nil, holds the types of properties by their schema.
	shared map[packed]*Type
}

// keywords are the parts of one schema that decide its shape.
type keywords struct {
	typeName, properties, additional, items, required packed
	preserve, intOrString, embedded, enum             packed
}

// resource compiles the schema of a whole custom resource.
func (c *compiler) resource(s packed) *Type {
	root := &Type{}
	c.fill(root, s)
	if root.Shape != Object {
		root.Shape, root.Elem, root.Open = Object, nil, true
	}
	root.Embedded = false
	addObjectFields(root)
	return root
}

func (c *compiler) compile(s packed) *Type {
	if c.resolve != nil {
		if ref := reference(s); ref != "" {
			return c.resolve(ref)
		}
	}
	t := &Type{}
	c.fill(t, s)
	return t
}

// property compiles a field's schema. A CRD cannot refer to a definition, so
// large ones spell out the same pod or template many times; those share a type.
func (c *compiler) property(s packed) *Type {
	t := c.shared[s]
	if t == nil {
		if t = c.compile(s); c.shared != nil {
			c.shared[s] = t
		}
	}
	return t
}

// reference returns the $ref that a schema stands for. Version 3 wraps one in
// allOf to give it a description.
func reference(s packed) string {
	if all := s.get("allOf").elements(); len(all) == 1 && s.get("properties") == "" {
		s = all[0]
	}
	return s.get("$ref").str()
}

// fill compiles s into t, which others may already point to.
func (c *compiler) fill(t *Type, s packed) {
	t.Doc = describe(s)
	if s.kind() != syntax.Mapping || s.open() {
		t.Nullable = true
		return
	}
	var k keywords
	for key, value := range s.entries() {
		switch key {
		case "type":
			k.typeName = value
		case "properties":
			k.properties = value
		case "additionalProperties":
			k.additional = value
		case "items":
			k.items = value
		case "required":
			k.required = value
		case "enum":
			k.enum = value
		case "x-kubernetes-preserve-unknown-fields":
			k.preserve = value
		case "x-kubernetes-int-or-string":
			k.intOrString = value
		case "x-kubernetes-embedded-resource":
			k.embedded = value
		case "x-varies":
			t.Varies = parseKeywords(value.str())
		case "x-former":
			t.Former = value.strings()
		case "format":
			t.Format = value.str()
		case "nullable":
			t.Nullable = value.maybeTrue()
		case "x-kubernetes-list-type":
			t.ListType = value.str()
		case "x-kubernetes-list-map-keys":
			if value.settled() {
				t.ListKeys = value.strings()
			}
		case "x-kubernetes-patch-merge-key":
			t.MergeKey = value.str()
		default:
			addBound(t, key, value)
		}
	}
	t.Shape = k.shape()
	if t.Format == "int-or-string" && c.resolve != nil {
		t.Shape, t.Format = IntOrString, ""
	}
	switch t.Shape {
	case Object, Any:
		c.fillObject(t, &k)
	case List:
		t.Elem = c.element(k.items)
		// The server keeps unknown fields in the items of such a list, however deeply nested.
		for item := t.Elem; c.resolve == nil && k.preserve.maybeTrue() && item != nil; item = item.Elem {
			if item.Open = item.Shape == Object || item.Open; item.Shape != List {
				break
			}
		}
	}
	addEnumAndLogic(t, s, k.enum)
	// A rule may read any part of its value, so it needs the whole schema of that value.
	if s.settled() {
		addValidations(t, s)
	}
}

func (k *keywords) shape() Shape {
	if k.intOrString.isTrue() {
		return IntOrString
	}
	switch k.typeName.str() {
	case "object":
		return Object
	case "array":
		return List
	case "string":
		return String
	case "integer":
		return Integer
	case "number":
		return Number
	case "boolean":
		return Boolean
	}
	return Any
}

func (c *compiler) fillObject(t *Type, k *keywords) {
	t.Open = t.Shape == Any || k.preserve.maybeTrue() || k.additional.maybeTrue() || k.properties.open() ||
		k.embedded.kind() == syntax.Unknown || k.properties.kind() != syntax.Null && k.properties.kind() != syntax.Mapping
	required := map[string]bool{}
	for _, name := range k.required.strings() {
		required[name] = true
	}
	for name, property := range k.properties.entries() {
		fallback := property.get("default")
		t.Fields = append(t.Fields, &Field{
			Name: name, Type: c.property(property), Doc: describe(property), Default: fallback.json(),
			Required: required[name] && fallback.kind() == syntax.Null && !property.open(),
		})
		delete(required, name)
	}
	sortFields(t.Fields)
	t.tagFields()
	if !k.properties.open() {
		for _, name := range k.required.strings() {
			if required[name] {
				delete(required, name)
				t.constrain().RequiredKeys = append(t.constrain().RequiredKeys, name)
			}
		}
	}
	switch {
	case t.Shape == Any:
	case k.embedded.isTrue():
		t.Embedded = true
		addObjectFields(t)
		t.Field("apiVersion").Required = t.Field("apiVersion").Default == ""
		t.Field("kind").Required = t.Field("kind").Default == ""
	case k.additional.kind() == syntax.Mapping && len(t.Fields) == 0:
		t.Shape, t.Open, t.Elem = Map, false, c.compile(k.additional)
		c.defaultNulls(t.Elem, k.additional)
	case k.additional.kind() == syntax.Mapping:
		t.Open = true
	}
}

// element compiles the items of a list.
func (c *compiler) element(s packed) *Type {
	t := c.compile(s)
	c.defaultNulls(t, s)
	// If the items have no type, a null stays in its list.
	if t.Shape == Any && reference(s) == "" {
		t.Nullable = true
	}
	return t
}

// defaultNulls lets a list item or map value be null if a default replaces it.
func (c *compiler) defaultNulls(t *Type, s packed) {
	if fallback := s.get("default"); fallback.kind() != syntax.Null && !t.Nullable && c.resolve == nil {
		t.Nullable, t.constrain().Default = true, fallback.json()
	}
}

func describe(s packed) Doc {
	if text := s.get("description").str(); text != "" {
		return say(text)
	}
	return description(ecosystemDescriptionTable, s.get("descriptionID").str())
}

func say(text string) Doc { return func() string { return text } }

func sortFields(fields []*Field) {
	slices.SortFunc(fields, func(a, b *Field) int { return strings.Compare(a.Name, b.Name) })
}

// addObjectFields gives a type the fields that every object has, whether or not its schema lists them.
func addObjectFields(t *Type) {
	for _, field := range []*Field{
		{Name: "apiVersion", Type: &Type{Shape: String}, Doc: say("The API group and version of this object.")},
		{Name: "kind", Type: &Type{Shape: String}, Doc: say("The kind of this object.")},
		{Name: "metadata", Type: &Type{}},
	} {
		if t.Field(field.Name) == nil {
			t.Fields = append(t.Fields, field)
		}
	}
	sortFields(t.Fields)
	t.tagFields()
	metadata := t.Field("metadata")
	metadata.Type = objectMeta(metadata.Type)
	if metadata.Doc == nil {
		metadata.Doc = say("The name, namespace, labels and annotations of this object.")
	}
}

// objectMeta returns the standard metadata type, with any limits that a schema puts on its strings.
func objectMeta(declared *Type) *Type {
	standard := Bundled(Newest).Type("meta/v1.ObjectMeta")
	if declared.Name != "" {
		return standard
	}
	limited := standard
	for i, field := range standard.Fields {
		own := declared.Child(field.Name)
		if own == nil || own.Shape != String || field.Type.Shape != String || own.Constraints == nil && own.Enum == nil {
			continue
		}
		if limited == standard {
			limited = new(*standard)
			limited.Fields = slices.Clone(standard.Fields)
		}
		limited.Fields[i] = &Field{Name: field.Name, Type: own, Doc: field.Doc}
	}
	return limited
}
