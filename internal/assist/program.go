package assist

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/load/pulumi"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// adoptYAMLProgram arranges a Pulumi YAML program for searching: each resource's
// properties as they are written, then as variables fill them in, then all the rest.
func (p *parsed) adoptYAMLProgram(read *pulumi.Program) {
	p.program, p.expanded, p.objects = read, p.objects, nil
	var written []*syntax.Node
	for _, scope := range read.Scopes {
		for _, entry := range scope.Node.Get("resources").Entries() {
			definition, properties := scope.Names[entry.Key], entry.Entry("properties")
			if definition == nil || definition.Resource == nil || properties == nil {
				continue
			}
			if object := propertiesOf(definition.Resource, properties); object != nil {
				p.objects, written = append(p.objects, object), append(written, properties)
			}
		}
	}
	p.roots = slices.Concat(written, p.roots, []*syntax.Node{read.Document})
}

func propertiesOf(resource *pulumi.Resource, properties *syntax.Node) *rules.Object {
	object := &rules.Object{Root: properties, TypeSpan: resource.TypeSpan, Origin: rules.Resource, Deployer: resource}
	if resource.Object != nil {
		object.APIVersion, object.Kind = resource.Object.APIVersion, resource.Object.Kind
		return object
	}
	inputs := pulumi.InputType(resource.Token)
	if inputs == nil {
		return nil
	}
	object.Kind, object.Origin = resource.Token, rules.Tool
	object.Schema = &schema.Kind{Kind: resource.Token, Origin: "Pulumi's Kubernetes provider", Type: func() *schema.Type { return inputs }}
	return object
}

// isInput is false for the fields of an object that a Pulumi resource sets by itself.
func isInput(object *rules.Object, mapping *syntax.Node, field string) bool {
	return object.Origin != rules.Resource || mapping != object.Root || !slices.Contains([]string{"apiVersion", "kind", "status"}, field)
}

// grammar completes the parts of a YAML program that lie outside any resource's properties.
func (c *cursor) grammar() (found []Completion) {
	mapping := c.node.Container()
	isScope := func(n *syntax.Node) bool {
		return slices.ContainsFunc(c.program.Scopes, func(scope *pulumi.Scope) bool { return scope.Node == n })
	}
	isResource := func(n *syntax.Node) bool {
		return n.Container() != nil && n.Container().Key == "resources" && isScope(n.Container().Container())
	}
	var keys []string
	switch {
	case !c.onKey && c.node.Key == "type" && isResource(mapping):
		for _, token := range pulumi.Tokens(c.Engine.Catalog) {
			found = append(found, c.offer(KindCompletion, token, c.spell(token)))
		}
	case !c.onKey:
	case isScope(mapping):
		keys = []string{"resources", "variables", "outputs"}
	case isResource(mapping):
		keys = append([]string{"type", "properties", "options"}, pulumi.ResourceKeys...)
	case mapping.Key == "options" && isResource(mapping.Container()):
		keys = pulumi.Options
	}
	step, _ := c.indentation()
	for _, key := range keys {
		opening := ": "
		if slices.Contains([]string{"resources", "variables", "outputs", "properties", "options", "get"}, key) &&
			mapping.Style == syntax.Block {
			opening = ":\n" + strings.Repeat(" ", step)
		}
		if mapping.Entry(key) == nil {
			found = append(found, c.offerKey(key, "", opening))
		}
	}
	return found
}

// describeChange says what Pulumi does when the field changes, if that is more than an update.
func describeChange(at spot) Prose {
	resource, _ := at.object.Deployer.(*pulumi.Resource)
	if resource == nil || !at.onKey {
		return Prose{}
	}
	var keys []string
	for node := at.node; node != at.object.Root; node = node.Parent {
		if node.Parent.Kind == syntax.Mapping {
			keys = append(keys, node.Key)
		}
	}
	slices.Reverse(keys)
	switch change, matters := resource.OnChange(keys...); {
	case !matters:
		return Prose{}
	case !change.Replaces:
		return joined(" ",
			words("The API server refuses to change this, so the update fails. To replace the object instead, list the field in"),
			code("replaceOnChanges"))
	case change.Unless != "":
		return joined(" ", words("Changing this replaces the object, unless the provider sets"), code(change.Unless))
	}
	return words("Changing this replaces the object.")
}
