package pulumi

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/structure"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/python"
	"pulumi-k8s-lsp/internal/syntax/script"
)

// respell gives the keys of a resource's inputs their API names, and keeps their spans.
func (r *Resource) respell() {
	s := speller{Resource: r, root: r.inputType()}
	switch {
	case strings.HasPrefix(r.Token, customResourceToken):
		s.root = r.customResourceType()
	case r.Program.Language == syntax.YAML && r.kind() != "CustomResourceDefinition":
		return
	case s.root == nil && r.Program.Language == syntax.Python && !isKubernetes(r.Token):
		r.Inputs.Visit(func(n *syntax.Node) { n.Key = python.Camel(n.Key) })
		return
	}
	s.respell(r.Inputs, s.root)
}

// customResourceType is what the SDKs know of a custom resource.
func (r *Resource) customResourceType() *schema.Type {
	text := &schema.Type{Shape: schema.String}
	return &schema.Type{Shape: schema.Object, Open: true, Fields: []*schema.Field{
		{Name: "apiVersion", Type: text}, {Name: "kind", Type: text},
		{Name: "metadata", Type: r.Program.catalog.Type("meta/v1.ObjectMeta")}, {Name: "spec"},
	}}
}

type speller struct {
	*Resource
	root *schema.Type
}

func (s speller) respell(n *syntax.Node, t *schema.Type) {
	origin := script.OriginOf(n)
	if n.Style == syntax.Call && n != s.Inputs && (t == nil || t.Shape != schema.Object) {
		// An Args object is translated by its own type, wherever it stands.
		name, _ := origin.Core().Tag.(argsTag)
		if t = s.Program.catalog.Type(string(name)); t == nil {
			n.Forget()
		}
	}
	if origin != nil && t != nil {
		origin.Shape = int(t.Shape)
	}
	switch {
	case n.Kind == syntax.Choice:
		for _, alternative := range n.Items {
			s.respell(alternative, t)
		}
	case n.Kind == syntax.Mapping && t != nil && t.Shape == schema.Object:
		if origin != nil {
			origin.Respelled = true
		}
		for _, entry := range n.Items {
			s.respell(entry, s.respellKey(entry, t))
		}
	case n.Kind == syntax.Mapping && t != nil && t.Shape == schema.List:
		// A lone item lacks only its brackets.
		s.respell(n, t.Elem)
	default:
		if t != nil && (t.Shape != schema.Object || n.Kind != syntax.List) {
			t = t.Elem
		}
		for _, item := range n.Items {
			s.respell(item, t)
		}
	}
}

// respellKey returns the type of an entry's value, if that can be told.
func (s speller) respellKey(entry *syntax.Node, t *schema.Type) *schema.Type {
	isPython, isKeyword := s.Program.Language == syntax.Python, entry.Parent.Style == syntax.Call
	field := sdkField(t, entry.Key)
	if field != nil && isKeyword && python.Name(field.Name) != entry.Key {
		s.noteKeyword(entry, field.Name)
	}
	if field == nil && isPython {
		field = pythonField(t, entry.Key)
	}
	if field == nil && t.Open && isKeyword {
		s.noteKeyword(entry, "")
	}
	if origin := script.OriginOf(entry); origin != nil {
		origin.Stray, origin.Known = field == nil && !t.Open, field != nil
	}
	if field == nil && !t.Open && isPython {
		field = s.anywhere(entry.Key)
	}
	if field == nil {
		return nil
	}
	entry.Key = field.Name
	return field.Type
}

// noteKeyword reports a keyword that Python refuses, and the field that it stands for, if any.
func (s speller) noteKeyword(entry *syntax.Node, field string) {
	written := syntax.Quote(entry.Key)
	if field == "" {
		entry.Mark(syntax.Invalid)
	}
	s.Program.note(s.Resource, func(pass *rules.Pass) {
		if field == "" {
			pass.ReportKey(structure.UnknownField, entry, "in Python, %s takes only api_version, kind, metadata and spec; for %s, put the object under objs of a ConfigGroup", lastPart(s.Token), written)
			return
		}
		pass.ReportKey(structure.UnknownField, entry, "there is no keyword %s, so Python raises a TypeError; write %s", written, python.Name(field)).
			Fix("Change to "+python.Name(field), entry.Dialect().Rename(entry, field))
	})
}

var fieldsByRoot files.Memo[*schema.Type, map[string]*schema.Field]

// anywhere finds a field of any type in the resource by its Python name, so that a misplaced one can be told.
func (s speller) anywhere(key string) *schema.Field {
	fields := fieldsByRoot.Get(s.Program.project.files, s.root, func(_ files.Reader, root *schema.Type) map[string]*schema.Field {
		fields, seen := map[string]*schema.Field{}, map[*schema.Type]bool{nil: true}
		for pending := []*schema.Type{root}; len(pending) > 0; pending = pending[1:] {
			t := pending[0]
			if seen[t] {
				continue
			}
			seen[t], pending = true, append(pending, t.Elem)
			for _, field := range t.Fields {
				for _, name := range slices.Compact([]string{python.Name(field.Name), field.Name}) {
					if fields[name] == nil {
						fields[name] = field
					}
				}
				pending = append(pending, field.Type)
			}
		}
		return fields
	})
	return fields[key]
}

// sdkField finds a field by the name that the SDKs give it. They write x-kubernetes-* with underscores.
func sdkField(t *schema.Type, key string) *schema.Field {
	if strings.HasPrefix(key, "x_kubernetes_") {
		key = strings.ReplaceAll(key, "_", "-")
	}
	return t.Field(key)
}

// pythonField finds a field by its Python name.
func pythonField(t *schema.Type, key string) *schema.Field {
	if t == nil {
		return nil
	}
	letters := len(key) - strings.Count(key, "_")
	for _, field := range t.Fields {
		// Comparing lengths first spares most fields their translation.
		if len(field.Name)-strings.Count(field.Name, "-")-strings.Count(field.Name, "$") == letters && python.Name(field.Name) == key {
			return field
		}
	}
	return nil
}

// outputName returns the camelCase form of a name that a program reads.
func (p *Program) outputName(name string) string {
	if p.Language == syntax.Python {
		return python.Camel(name)
	}
	return name
}

// spell returns a name for a message.
func (p *Program) spell(name string) string {
	if p.Language == syntax.Python {
		return python.Name(name)
	}
	return name
}
