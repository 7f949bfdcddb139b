package schema

import (
	"strings"
	"sync"
)

// scalars are the types that the bundle's notation names with one word.
var scalars = [...]struct {
	notation string
	typ      Type
}{
	{"string", Type{Shape: String}},
	{"boolean", Type{Shape: Boolean}},
	{"int32", Type{Shape: Integer, Format: "int32"}},
	{"int64", Type{Shape: Integer, Format: "int64"}},
	{"number", Type{Shape: Number, Format: "double"}},
	{"quantity", Type{Shape: Quantity}},
	{"int-or-string", Type{Shape: IntOrString}},
	{"bytes", Type{Shape: String, Format: "byte"}},
	{"time", Type{Shape: String, Format: "date-time"}},
	{"micro-time", Type{Shape: String, Format: "date-time-micro"}},
	{"duration", Type{Shape: String, Format: "duration"}},
	{"any", Type{Shape: Any}},
}

// bundledTypes decodes the built-in types of one release, each at most once.
type bundledTypes struct {
	release Release

	// mu guards decoded, and is held until a type and all that it refers to are complete.
	mu      sync.Mutex
	decoded map[string]*Type
}

// lookup returns the named type, or nil if the release lacks it.
func (b *bundledTypes) lookup(name string) *Type {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.decoded == nil {
		b.decoded = make(map[string]*Type)
	}
	return b.object(name)
}

func (b *bundledTypes) object(name string) *Type {
	object := b.decoded[name]
	if object != nil {
		return object
	}
	for line := range rows(typeTable, name) {
		switch row := parseTypeRow(line); {
		case !row.releases.has(b.release):
		case row.field == "":
			// This row comes first, so a type that refers to itself finds itself.
			object = &Type{Name: name, Shape: Object, Doc: description(descriptionTable, row.description)}
			b.decoded[name] = object
		case object != nil:
			object.Fields = append(object.Fields, b.field(row))
		}
	}
	if object != nil {
		object.tagFields()
	}
	return object
}

func (b *bundledTypes) field(row typeRow) *Field {
	field := &Field{Name: row.field, Type: b.resolve(row.notation), Doc: description(descriptionTable, row.description)}
	for name, value := range row.eachAttribute() {
		switch name {
		case "required":
			field.Required = true
		case "deprecated":
			field.Deprecated = true
		case "unvalidated":
			field.Unvalidated = true
		case "default":
			field.Default = value
		case "gate":
			field.Gate, field.GateMayBeOpen = strings.CutSuffix(value, "?")
		case "enum":
			// Scalars are shared, so an enum replaces one rather than changes it.
			scalar := &field.Type
			for (*scalar).Elem != nil {
				scalar = &(*scalar).Elem
			}
			*scalar = &Type{Shape: String, Enum: strings.Split(value, "|")}
		case "list":
			field.Type.ListType = value
		case "keys":
			field.Type.ListKeys = strings.Split(value, "|")
		case "merge":
			field.Type.MergeKey = value
		}
	}
	return field
}

// resolve returns the type for a notation such as map[][]core/v1.Taint. Lists and maps are new.
func (b *bundledTypes) resolve(notation string) *Type {
	if elem, ok := strings.CutPrefix(notation, "[]"); ok {
		return &Type{Shape: List, Elem: b.resolve(elem)}
	}
	if elem, ok := strings.CutPrefix(notation, "map[]"); ok {
		return &Type{Shape: Map, Elem: b.resolve(elem)}
	}
	for i := range scalars {
		if scalars[i].notation == notation {
			return &scalars[i].typ
		}
	}
	return b.object(notation)
}
