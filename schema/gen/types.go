package main

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/gengo/v2/types"
)

// scalars gives the bundle's notation for the structs that decode themselves.
// The keys leave out the API version.
var scalars = map[string]string{
	"api/resource.Quantity":    "quantity",
	"util/intstr.IntOrString":  "int-or-string",
	"pkg/runtime.RawExtension": "any",
	"meta.Time":                "time",
	"meta.MicroTime":           "micro-time",
	"meta.Duration":            "duration",
	"meta.FieldsV1":            "any",
	"apiextensions.JSON":       "any",
	// These have two forms, and the server decodes what is inside them leniently.
	"apiextensions.JSONSchemaPropsOrArray":       "any",
	"apiextensions.JSONSchemaPropsOrBool":        "any",
	"apiextensions.JSONSchemaPropsOrStringArray": "any",
}

// addObject adds a struct, and all that it refers to, to objects.
func addObject(objects map[string]*object, definer *definer, typ *types.Type) error {
	if objects[shortName(typ.Name)] != nil {
		return nil
	}
	definition, err := definer.define(typ)
	if err != nil {
		return err
	}
	added := &object{description: definition.get("SchemaProps", "Description").text()}
	objects[shortName(typ.Name)] = added

	required := definition.get("SchemaProps", "Required").texts()
	members := memberTags(typ)
	for name, property := range definition.get("SchemaProps", "Properties").entries() {
		f := &field{
			name:        name,
			description: property.get("SchemaProps", "Description").text(),
			required:    slices.Contains(required, name),
			gates:       members[name]["featureGate"],
			defaultJSON: defaultJSON(property.get("SchemaProps"), definer.universe.Package(typ.Name.Package)),
		}
		added.fields = append(added.fields, f)

		inner, err := f.setType(property)
		if err == nil && inner.Name != "" {
			err = addObject(objects, definer, definer.universe.Type(inner))
		}
		if err != nil {
			return fmt.Errorf("%s.%s: %w", shortName(typ.Name), name, err)
		}
	}
	return nil
}

// setType fills in what a property's schema says of its values. It returns the struct that they are, if any.
func (f *field) setType(property literal) (types.Name, error) {
	props := property.get("SchemaProps")
	if props.get("Items").exists() {
		extensions := property.get("VendorExtensible", "Extensions")
		f.listType = extensions.get("x-kubernetes-list-type").text()
		f.listKeys = extensions.get("x-kubernetes-list-map-keys").texts()
		f.mergeKey = extensions.get("x-kubernetes-patch-merge-key").text()
	}
	for {
		if items := props.get("Items"); items.exists() {
			f.notation += "[]"
			props = items.get("Schema", "SchemaProps")
		} else if values := props.get("AdditionalProperties"); values.exists() {
			f.notation += "map[]"
			props = values.get("Schema", "SchemaProps")
		} else {
			break
		}
	}

	if ref := props.get("Ref"); ref.exists() {
		name := types.ParseFullyQualifiedName(ref.text())
		if scalar, ok := scalars[unversioned(shortName(name))]; ok {
			f.notation += scalar
			return types.Name{}, nil
		}
		f.notation += shortName(name)
		return name, nil
	}
	f.enum = props.get("Enum").texts()
	switch form := strings.Join(props.get("Type").texts(), ",") + "/" + props.get("Format").text(); form {
	case "string/", "boolean/":
		f.notation += strings.TrimSuffix(form, "/")
	case "integer/int32", "integer/int64":
		f.notation += strings.TrimPrefix(form, "integer/")
	case "string/byte":
		f.notation += "bytes"
	case "number/double":
		f.notation += "number"
	default:
		return types.Name{}, fmt.Errorf("the bundle has no notation for %s", form)
	}
	return types.Name{}, nil
}

// defaultJSON returns a scalar's default, unless it is merely Go's zero value.
func defaultJSON(props literal, pkg *types.Package) string {
	value := props.get("Default")
	text := value.text()
	if constant := pkg.Constants[text]; value.isConstant() && constant != nil {
		text = *constant.ConstValue
	}
	switch {
	case text == "":
		return ""
	case slices.Contains(props.get("Type").texts(), "string"):
		quoted, _ := json.Marshal(text) // A string always marshals.
		return string(quoted)
	case text == "0" || text == "false":
		return ""
	}
	return text
}

// memberTags returns the comment tags of a struct's fields, by JSON name.
func memberTags(typ *types.Type) map[string]tags {
	byName := map[string]tags{}
	for _, member := range typ.Members {
		name, _, _ := strings.Cut(reflect.StructTag(member.Tags).Get("json"), ",")
		if name != "" {
			byName[name] = parseTags(member.CommentLines)
			continue
		}
		for name, tags := range memberTags(member.Type) {
			byName[name] = tags
		}
	}
	return byName
}
