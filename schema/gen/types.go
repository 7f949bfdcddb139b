package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// scalars maps Go's own types, and those that decode themselves, to the bundle's notation.
var scalars = map[string]string{
	"string": "string", "bool": "boolean", "int32": "int32", "int64": "int64", "int": "int64", "float64": "number",

	"pkg/types.UID": "string", "pkg/types.NodeName": "string",
	"api/resource.Quantity":    "quantity",
	"util/intstr.IntOrString":  "int-or-string",
	"meta/v1.Time":             "time",
	"meta/v1.MicroTime":        "micro-time",
	"meta/v1.Duration":         "duration",
	"meta/v1.FieldsV1":         "any",
	"pkg/runtime.RawExtension": "any",
}

func scalarNotation(name string) (string, bool) {
	_, typ, _ := strings.Cut(name, ".")
	if strings.HasPrefix(name, "apiextensions/") && (typ == "JSON" || strings.HasPrefix(typ, "JSONSchemaPropsOr")) {
		return "any", true
	}
	notation, ok := scalars[name]
	return notation, ok
}

func readRelease(pin pin) (*release, error) {
	sources, err := readSources(pin)
	if err != nil {
		return nil, err
	}
	r := &release{minor: pin.minor, kinds: sources.kinds(), types: map[string]*object{}}
	for _, kind := range r.kinds {
		if err := sources.addObject(r, kind.typeName); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func (s *sources) addObject(r *release, name string) error {
	if r.types[name] != nil {
		return nil
	}
	fields, err := s.fields(name)
	if err != nil {
		return err
	}
	r.types[name] = &object{description: describe(s.types[name].doc), fields: fields}
	for _, field := range fields {
		if strings.Contains(field.element(), "/") {
			if err := s.addObject(r, field.element()); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *sources) fields(name string) ([]*field, error) {
	decl := s.types[name]
	if decl == nil {
		return nil, fmt.Errorf("no declaration of %s", name)
	}
	structure, ok := decl.expr.(*ast.StructType)
	if !ok {
		return s.fields(decl.file.resolve(decl.expr))
	}
	var fields []*field
	for _, member := range structure.Fields.List {
		var structTag string
		if member.Tag != nil {
			structTag, _ = stringLiteral(member.Tag)
		}
		jsonName, options, _ := strings.Cut(reflect.StructTag(structTag).Get("json"), ",")
		if jsonName == "-" {
			continue
		}
		if jsonName == "" {
			if len(member.Names) > 0 {
				jsonName = member.Names[0].Name
			} else {
				inlined, err := s.fields(decl.file.resolve(member.Type))
				if err != nil {
					return nil, err
				}
				fields = append(fields, inlined...)
				continue
			}
		}
		doc := commentLines(member.Doc)
		tags := parseTags(doc)
		notation, enum, err := s.notation(decl.file, member.Type)
		if err != nil {
			return nil, fmt.Errorf("%s.%s: %w", name, jsonName, err)
		}
		f := &field{
			name: jsonName, notation: notation, description: describe(doc),
			required: tags.has("required") || !tags.has("optional") && !strings.Contains(options, "omitempty"),
		}
		for _, gates := range tags["featureGate"] {
			gates, _, _ = strings.Cut(gates, " ")
			f.gates = append(f.gates, strings.Split(gates, ",")...)
		}
		if strings.HasPrefix(notation, "[]") {
			f.listType, f.listKeys, f.mergeKey = tags.first("listType"), tags["listMapKey"], tags.first("patchMergeKey")
		}
		f.defaultJSON = tags.first("default")
		if name, ok := strings.CutPrefix(f.defaultJSON, "ref("); ok {
			text, _ := json.Marshal(s.constants[decl.file.pkg+"."+strings.TrimSuffix(name, ")")].value)
			f.defaultJSON = string(text)
		}
		if len(enum) > 0 {
			f.enum = slices.Sorted(maps.Keys(enum))
			f.description += "\n\nPossible enum values:"
			for _, value := range f.enum {
				f.description += strings.TrimRight("\n - `"+strconv.Quote(value)+"` "+enum[value], " ")
			}
		}
		fields = append(fields, f)
	}
	return fields, nil
}

// notation also returns the described values of an enum, be it inside a list or map.
func (s *sources) notation(file *sourceFile, expr ast.Expr) (string, map[string]string, error) {
	switch expr := expr.(type) {
	case *ast.StarExpr:
		return s.notation(file, expr.X)
	case *ast.ArrayType:
		if file.resolve(expr.Elt) == "byte" {
			return "bytes", nil, nil
		}
		elem, enum, err := s.notation(file, expr.Elt)
		return "[]" + elem, enum, err
	case *ast.MapType:
		elem, enum, err := s.notation(file, expr.Value)
		return "map[]" + elem, enum, err
	}
	name := file.resolve(expr)
	if notation, ok := scalarNotation(name); ok {
		return notation, nil, nil
	}
	decl := s.types[name]
	if decl == nil {
		return "", nil, fmt.Errorf("no declaration of %q", name)
	}
	if _, ok := decl.expr.(*ast.StructType); ok {
		return name, nil, nil
	}
	notation, enum, err := s.notation(decl.file, decl.expr)
	if notation == "string" && enum == nil && decl.tags.has("enum") {
		enum = map[string]string{}
		for _, constant := range s.constants {
			if constant.typeName == name {
				enum[constant.value] = max(enum[constant.value], constant.doc)
			}
		}
	}
	return notation, enum, err
}

// describe joins the lines of a comment into paragraphs, without its tags and notes to developers.
func describe(lines []string) string {
	var text string
	for _, line := range lines {
		if line == "---" {
			break
		}
		switch words := strings.TrimSpace(line); {
		case words == "":
			text = strings.TrimRight(text, " \n") + "\n\n"
		case strings.HasPrefix(words, "+") || strings.HasPrefix(words, "TODO"):
		case words[0] != line[0]:
			text = strings.TrimSuffix(strings.TrimSuffix(text, " "), "\n") + "\n" + line + "\n"
		default:
			text += words + " "
		}
	}
	return strings.TrimSpace(text)
}
