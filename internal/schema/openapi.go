package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"k8s.io/kube-openapi/pkg/validation/spec"
	"sigs.k8s.io/yaml"
)

// openAPIFile is the part of a version 2 or 3 document that describes kinds.
type openAPIFile struct {
	Swagger, OpenAPI any
	Definitions      map[string]*spec.Schema
	Components       struct{ Schemas map[string]*spec.Schema }
	Paths            map[string]struct {
		Post *struct {
			Kind groupVersionKind `json:"x-kubernetes-group-version-kind"`
		}
	}
}

type groupVersionKind struct{ Group, Version, Kind string }

// ReadOpenAPI returns the kinds that an OpenAPI document describes: version 2
// or 3, in JSON or YAML, as an API server publishes it.
func ReadOpenAPI(text []byte, origin string) ([]*Kind, error) {
	file, err := decodeOpenAPI(text)
	if err != nil {
		return nil, err
	}
	doc := &openAPIDocument{schemas: file.Components.Schemas, types: map[string]*Type{}}
	if file.Swagger != nil {
		doc.schemas, doc.lossy = file.Definitions, true
	}
	collections := map[groupVersionKind]string{}
	for url, item := range file.Paths {
		// A subresource's URL is longer than that of its collection.
		if item.Post != nil && (collections[item.Post.Kind] == "" || len(url) < len(collections[item.Post.Kind])) {
			collections[item.Post.Kind] = url
		}
	}
	var kinds []*Kind
	for _, name := range slices.Sorted(maps.Keys(doc.schemas)) {
		definition := doc.schemas[name]
		var names []groupVersionKind
		if definition == nil || definition.Extensions.GetObject("x-kubernetes-group-version-kind", &names) != nil {
			continue
		}
		// Options, events and lists are published as kinds, but nobody creates one.
		_, hasItems := definition.Properties["items"]
		if strings.HasPrefix(name, "io.k8s.apimachinery.") || hasItems && strings.HasSuffix(name, "List") {
			continue
		}
		for _, id := range names {
			kind := &Kind{
				Group: id.Group, Version: id.Version, Kind: id.Kind, Origin: origin,
				Served: true, Namespaced: true, Custom: builtinName(name) == "",
			}
			if bundled := Bundled(Newest).Kind(kind.APIVersion(), id.Kind); bundled != nil {
				kind.Plural, kind.Namespaced = bundled.Plural, bundled.Namespaced
			}
			url := collections[id]
			if url != "" {
				kind.Plural, kind.Namespaced = path.Base(url), strings.Contains(url, "/namespaces/{namespace}/")
			}
			// Without paths the document does not tell, and dropping the status is both usual and lenient.
			_, hasStatus := file.Paths[url+"/{name}/status"]
			dropsStatus := hasStatus || url == ""
			kind.Type = sync.OnceValue(func() *Type { return doc.root(name, dropsStatus) })
			kinds = append(kinds, kind)
		}
	}
	return kinds, nil
}

func decodeOpenAPI(text []byte) (*openAPIFile, error) {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	var err error
	if !json.Valid(text) {
		if text, err = yaml.YAMLToJSON(text); err != nil {
			return nil, fmt.Errorf("neither JSON nor YAML: %w", err)
		}
	}
	var file openAPIFile
	if err := json.Unmarshal(text, &file); err != nil {
		return nil, fmt.Errorf("not a valid OpenAPI document: %w", err)
	}
	if file.Swagger == nil && file.OpenAPI == nil {
		return nil, errors.New(`not an OpenAPI document: it has neither "openapi" nor "swagger" at the top`)
	}
	return &file, nil
}

// openAPIDocument compiles definitions as kinds ask for them.
type openAPIDocument struct {
	schemas map[string]*spec.Schema
	// lossy marks version 2, which cannot say that a value is nullable or has a default.
	lossy bool

	mu    sync.Mutex // guards types and depth
	types map[string]*Type
	depth int
}

// maxReferenceDepth bounds a chain of distinct definitions, and with it the stack.
const maxReferenceDepth = 200

func (d *openAPIDocument) root(name string, dropsStatus bool) *Type {
	d.mu.Lock()
	defer d.mu.Unlock()
	if builtinName(name) != "" {
		return d.resolve(name)
	}
	root := (&compiler{resolve: d.resolve}).resource(d.source(name))
	if status := root.Field("status"); status != nil {
		status.Discarded = dropsStatus
	}
	// That is how a server publishes a kind that allows any field.
	root.Open = root.Open || len(d.schemas[name].Properties) == 0
	if d.lossy {
		relax(root, map[*Type]bool{})
	}
	return root
}

// resolve compiles a definition once. It is registered first, so that it may refer to itself.
func (d *openAPIDocument) resolve(ref string) *Type {
	name := ref[strings.LastIndexByte(ref, '/')+1:]
	if t := d.types[name]; t != nil {
		return t
	}
	if d.depth >= maxReferenceDepth {
		return &Type{Nullable: true}
	}
	d.depth++
	defer func() { d.depth-- }()

	t := &Type{Name: builtinName(name)}
	d.types[name] = t
	switch t.Name {
	case "meta/v1.ObjectMeta":
		d.types[name] = Bundled(Newest).Type(t.Name)
		return d.types[name]
	case "api/resource.Quantity":
		t.Shape = Quantity
		return t
	}
	(&compiler{resolve: d.resolve}).fill(t, d.source(name))
	switch {
	case t.Name != "":
		correct(t)
	case d.lossy:
		relax(t, map[*Type]bool{})
	}
	return t
}

// source returns a definition in the compiler's form, or "" if there is none.
func (d *openAPIDocument) source(name string) packed {
	var value any
	if json.Unmarshal([]byte(toJSON(d.schemas[name])), &value) != nil {
		return ""
	}
	return packed(appendJSON(nil, value))
}

// relax removes what version 2 states more strictly than the server holds it:
// it omits defaults, and publishes an object that keeps unknown fields as one with no fields.
func relax(t *Type, seen map[*Type]bool) {
	if t == nil || t.Name != "" || seen[t] {
		return
	}
	seen[t] = true
	if t.Shape == Object && len(t.Fields) == 0 && !t.Open {
		t.Open = true
	}
	if t.Constraints != nil && t.Constraints.Validations != nil {
		t.Constraints.Validations = nil
	}
	for _, field := range t.Fields {
		relax(field.Type, seen)
	}
	relax(t.Elem, seen)
}
