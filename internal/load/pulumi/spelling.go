package pulumi

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/structure"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/script"
)

// respell gives the keys of a resource's inputs their API names, and keeps their spans.
func (r *Resource) respell() {
	s := speller{Resource: r, root: r.inputType()}
	switch {
	case strings.HasPrefix(r.Token, customResourceToken):
		s.root = r.customResourceType()
		defer each(r.Inputs, hoistOtherFields)
	case r.Program.Language == syntax.YAML && r.kind() != "CustomResourceDefinition":
		return
	case r.generated, r.Token == oldChartToken, s.root == nil && !isKubernetes(r.Token):
		r.Inputs.Visit(r.guessKeys)
		return
	case s.root == nil:
		each(r.Inputs, r.guessKeys)
	}
	s.respell(r.Inputs, s.root)
}

// guessKeys respells those of a mapping whose type is not known.
func (r *Resource) guessKeys(mapping *syntax.Node) {
	if mapping.Kind != syntax.Mapping || script.OriginOf(mapping) == nil || mapping.Style != syntax.Call && (isKubernetes(r.Token) || !r.Program.idioms().respellsMappings) {
		return
	}
	script.OriginOf(mapping).Respelled = true
	for _, entry := range mapping.Entries() {
		entry.Key = r.Program.apiName(entry.Key)
	}
}

// otherFields is where Go's custom resource has all but its header.
const otherFields = "otherFields"

// customResourceType is what the SDKs know of a custom resource.
func (r *Resource) customResourceType() *schema.Type {
	text := &schema.Type{Shape: schema.String}
	return &schema.Type{Shape: schema.Object, Open: true, Fields: []*schema.Field{
		{Name: "apiVersion", Type: text}, {Name: "kind", Type: text},
		{Name: "metadata", Type: r.Program.catalog.Type("meta/v1.ObjectMeta")}, {Name: otherFields}, {Name: "spec"},
	}}
}

func hoistOtherFields(root *syntax.Node) {
	others := root.Entry(otherFields)
	if others == nil || others.KeySpan.Text() != "OtherFields" {
		return
	}
	root.Items = slices.DeleteFunc(root.Items, func(item *syntax.Node) bool { return item == others })
	// The keys are now of both sorts, and only the header's are keywords.
	root.Style, script.OriginOf(root).Respelled = syntax.Flow, false
	if !others.Complete() {
		root.Mark(syntax.Open)
	}
	for _, entry := range others.Entries() {
		if root.Entry(entry.Key) == nil {
			root.Add(entry)
		}
	}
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
	p, isKeyword := s.Program, entry.Parent.Style == syntax.Call
	isRespelt := isKeyword || p.idioms().respellsMappings
	field := sdkField(t, entry.Key)
	if field != nil && isKeyword && p.spell(field.Name) != entry.Key {
		s.noteKeyword(entry, field.Name)
	}
	if field == nil && isRespelt {
		field = p.respeltField(t, entry.Key)
	}
	if field == nil && t.Open && isKeyword {
		s.noteKeyword(entry, "")
	}
	if origin := script.OriginOf(entry); origin != nil {
		origin.Stray, origin.Known = field == nil && !t.Open, field != nil
	}
	if field == nil && !t.Open && isRespelt {
		field = s.anywhere(entry.Key)
	}
	if field == nil {
		return nil
	}
	entry.Key = field.Name
	return field.Type
}

// noteKeyword reports a keyword that the language refuses, and the field that it stands for, if any.
func (s speller) noteKeyword(entry *syntax.Node, field string) {
	p, written := s.Program, syntax.Quote(entry.Key)
	if field == "" {
		entry.Mark(syntax.Invalid)
	}
	p.note(s.Resource, func(pass *rules.Pass) {
		if field == "" {
			pass.ReportKey(structure.UnknownField, entry, p.idioms().strayKeyword, lastPart(s.Token), written)
			return
		}
		pass.ReportKey(structure.UnknownField, entry, "there is no keyword %s, so %s; write %s", written, p.idioms().refusal, p.spell(field)).
			Fix("Change to "+p.spell(field), entry.Dialect().Rename(entry, field))
	})
}

type speltType struct {
	root     *schema.Type
	spelling spelling
}

var fieldsByRoot files.Memo[speltType, map[string]*schema.Field]

// anywhere finds a field of any type in the resource by its name in the language, so that a misplaced one can be told.
func (s speller) anywhere(key string) *schema.Field {
	return fieldsByRoot.Get(s.Program.project.files, speltType{s.root, s.Program.spelling}, func(_ files.Reader, of speltType) map[string]*schema.Field {
		fields, seen := map[string]*schema.Field{}, map[*schema.Type]bool{nil: true}
		for pending := []*schema.Type{of.root}; len(pending) > 0; pending = pending[1:] {
			t := pending[0]
			if seen[t] {
				continue
			}
			seen[t], pending = true, append(pending, t.Elem)
			for _, field := range t.Fields {
				for _, name := range slices.Compact([]string{of.spelling.spell(field.Name), field.Name}) {
					if fields[name] == nil {
						fields[name] = field
					}
				}
				pending = append(pending, field.Type)
			}
		}
		return fields
	})[key]
}

// sdkField finds a field by the name that the SDKs give it. They write x-kubernetes-* with underscores.
func sdkField(t *schema.Type, key string) *schema.Field {
	if strings.HasPrefix(key, "x_kubernetes_") {
		key = strings.ReplaceAll(key, "_", "-")
	}
	return t.Field(key)
}

// respeltField finds a field by its name in the language.
func (p *Program) respeltField(t *schema.Type, key string) *schema.Field {
	if t == nil {
		return nil
	}
	length := len(key) - strings.Count(key, "_")
	for _, field := range t.Fields {
		// Comparing lengths first spares most fields their translation.
		own := len(field.Name) - strings.Count(field.Name, "-") - strings.Count(field.Name, "_") - strings.Count(field.Name, "$")
		if own == length && p.spell(field.Name) == key {
			return field
		}
	}
	return nil
}
