package pulumi

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/structure"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// checkKeys reports the keys of a resource and of its options that Pulumi refuses, and whether there are any.
func (r *yamlReader) checkKeys(resource *Resource, entry *syntax.Node) (found bool) {
	knows := func(names []string, key string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, key) })
	}
	report := func(stray *syntax.Node, holder string, names []string, home string) {
		found = true
		r.note(nil, func(pass *rules.Pass) {
			key := syntax.Quote(stray.Key)
			if meant := rules.Nearest(stray.Key, names); home == "" && meant != "" {
				pass.ReportKey(structure.UnknownField, stray, "%s has no field %s; did you mean %q?", holder, key, meant).
					Suggest("Change to "+meant, stray.Dialect().Rename(stray, meant))
			} else if home == "" {
				pass.ReportKey(structure.UnknownField, stray, "%s has no field %s", holder, key)
			} else {
				pass.ReportKey(structure.MisplacedField, stray, "%s belongs under %s", key, home).Fix("Move to "+home, moveUnder(stray, entry, home))
			}
		})
	}
	for _, stray := range entry.Entries() {
		switch apiVersion, kind, _ := splitToken(resource.Token); {
		case knows(ResourceKeys, stray.Key) || stray.Is(syntax.Merged) || stray.Key == "condition":
		case knows(Options, stray.Key):
			report(stray, "a resource", ResourceKeys, "options")
		case InputType(resource.Token).Field(stray.Key) != nil || hasField(r.catalog.Kind(apiVersion, kind), stray.Key):
			report(stray, "a resource", ResourceKeys, "properties")
		default:
			report(stray, "a resource", ResourceKeys, "")
		}
	}
	if !found && entry.Kind == syntax.Mapping && entry.Complete() && field(entry, "type") == nil {
		r.note(nil, func(pass *rules.Pass) {
			pass.ReportKey(rules.MissingField, entry, `a resource needs "type", such as kubernetes:apps/v1:Deployment`)
		})
	}
	for _, stray := range field(entry, "options").Entries() {
		if !knows(Options, stray.Key) && !stray.Is(syntax.Merged) {
			report(stray, "options", Options, "")
		}
	}
	return found
}

func hasField(kind *schema.Kind, name string) bool {
	return kind != nil && kind.Type().Field(name) != nil
}

func moveUnder(stray, resource *syntax.Node, home string) []syntax.Edit {
	switch holder := field(resource, home); {
	case holder == nil:
		return stray.Dialect().Move([]*syntax.Node{stray}, resource, []string{home})
	case holder.Get(stray.Key) == nil:
		return stray.Dialect().Move([]*syntax.Node{stray}, holder, nil)
	}
	return nil
}

// checkGrammar reports the YAML that Pulumi's own reader refuses: aliases, and keys that are no strings.
func (r *yamlReader) checkGrammar(document *syntax.Node) {
	anchored := map[string]string{}
	for _, variable := range field(document, "variables").Entries() {
		if variable.Extra != nil && variable.Extra.Anchor.Source != nil {
			anchored[variable.Extra.Anchor.Text()] = variable.Key
		}
	}
	var visit func(n *syntax.Node)
	visit = func(n *syntax.Node) {
		if n.IsAlias() {
			r.note(nil, func(pass *rules.Pass) { reportAlias(pass, n, anchored[strings.TrimPrefix(n.Extra.Alias.Text(), "*")]) })
			return
		}
		if n.Is(syntax.ConvertedKey) && !strings.HasPrefix(n.KeySpan.Text(), "*") {
			r.note(nil, func(pass *rules.Pass) {
				pass.ReportKey(structure.WrongType, n, "Pulumi YAML takes only strings as keys; put %s in quotes", n.KeySpan.Text()).
					Fix("Quote the key", n.Dialect().Rename(n, n.KeySpan.Text()))
			})
		}
		for _, item := range n.Items {
			visit(item)
		}
	}
	visit(document)
}

func reportAlias(pass *rules.Pass, n *syntax.Node, variable string) {
	at := n.Extra.Alias
	if variable == "" || n.Is(syntax.Merged) {
		pass.ReportAt(yamlAlias, at.Location(), "Pulumi YAML refuses aliases; put the value under variables, and refer to it as ${name}")
		return
	}
	reference := "${" + variable + "}"
	text := reference
	if n.Container().Style == syntax.Flow {
		text = `"` + reference + `"`
	}
	pass.ReportAt(yamlAlias, at.Location(), "Pulumi YAML refuses aliases; refer to the variable as %s", syntax.Quote(reference)).
		Fix("Change to "+reference, []syntax.Edit{at.Replace(text)})
}
