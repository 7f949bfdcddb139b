package pulumi

import (
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// ResourceKeys are the keys of a resource in a YAML program, and Options those under its options.
var (
	ResourceKeys = []string{"defaultProvider", "get", "name", "options", "properties", "type"}
	Options      = []string{
		"additionalSecretOutputs", "aliases", "customTimeouts", "deleteBeforeReplace", "deletedWith", "dependsOn", "envVarMappings",
		"hideDiffs", "ignoreChanges", "import", "parent", "pluginDownloadURL", "protect", "provider", "providers",
		"replaceOnChanges", "replaceWith", "replacementTrigger", "retainOnDelete", "version",
	}
)

// mainFiles hold the program in the project file's place, the first that exists.
var mainFiles = []string{"Main.json", "Main.yaml"}

// ReadYAML returns nothing unless Pulumi would run the file as a YAML program. A program beyond the limits has only a unit.
func ReadYAML(input *load.Input) (*Program, *rules.Unit) {
	source := input.Source
	name := path.Base(source.Path)
	isMain := slices.Contains(mainFiles, name)
	if !isMain && (!slices.Contains(projectFiles, name) && name != "PulumiPlugin.yaml" || !strings.Contains(source.Text, "yaml")) {
		return nil, nil
	}
	result := yaml.Parse(source, yaml.Options{Resolve: yaml.ResolveCore})
	if len(result.Roots) == 0 {
		// A document beyond the limits gives no tree.
		if len(result.Problems) > 0 && !isMain {
			return nil, &rules.Unit{Problems: result.Problems}
		}
		return nil, nil
	}
	p := newProgram(syntax.YAML, input.Catalog, input.Files, source.Path)
	document, projectFile := result.Roots[0], result.Roots[0]
	if isMain {
		projectFile = p.project.settings().document
	}
	if !holdsProgram(input.Files, source.Path, document, projectFile) {
		return nil, nil
	}
	source.Dialect = yaml.DialectOf(source.Text)
	r := &yamlReader{Program: p, standalone: true, projectFile: projectFile}
	r.projectName, _ = projectFile.Get("name").Str()
	r.checkGrammar(document)
	r.read(document)
	p.folders = []string{path.Dir(source.Path)}
	for _, resource := range p.Resources {
		resource.deployedPaths()
	}
	return p, p.unit(append(result.Problems, r.problems...))
}

// holdsProgram reports whether Pulumi would run this very file.
func holdsProgram(reader files.Reader, file string, document, projectFile *syntax.Node) bool {
	for _, main := range mainFiles {
		if path.Base(file) == main {
			break
		}
		if files.IsFile(reader, path.Join(path.Dir(file), main)) {
			return false
		}
	}
	if projectFile == nil {
		return slices.ContainsFunc(field(document, "resources").Entries(), func(resource *syntax.Node) bool {
			token, _ := field(resource, "type").Str()
			return isKubernetes(token)
		})
	}
	runtime := field(projectFile, "runtime")
	return runtime.Equals("yaml") || runtime.Get("name").Equals("yaml") && runtime.At("options", "compiler").Absent()
}

// Scope is the names that the expressions of a YAML program or component can use.
type Scope struct {
	// Node is the program or component as it is written.
	Node  *syntax.Node
	Names map[string]*Definition
}

// Definition is what a name stands for.
type Definition struct {
	// Section is config, variables or resources. A component's inputs count as config.
	Section string
	// Node is the entry that defines it, which may be in the project file.
	Node *syntax.Node
	// Resource is set for a resource.
	Resource *Resource

	// value is the expanded value of a variable or setting, which each use copies.
	value     *syntax.Node
	expanding bool
	uses      int
	// key is that of its first use, and mixed is set if another stands under a different one, or inside a string.
	key   string
	mixed bool
}

// yamlReader reads a YAML program.
type yamlReader struct {
	*Program
	// standalone is false inside a Program object, whose names and grammar the operator's rules check.
	standalone  bool
	projectFile *syntax.Node
	projectName string
	scope       *Scope
	problems    []syntax.Problem
	// nodes counts the copies that references make, depth the expansions under way, and suggestions the searches for a name.
	nodes, depth, suggestions int
	// named holds the entries that a reference reads by name.
	named map[*syntax.Node]bool
	// tables has the entries of each mapping that a reference reads from, by key.
	tables map[*syntax.Node]map[string]*syntax.Node
}

func (r *yamlReader) read(document *syntax.Node) {
	r.Document, r.named, r.tables = document, map[*syntax.Node]bool{}, map[*syntax.Node]map[string]*syntax.Node{}
	for _, source := range field(document, "packages").Entries() {
		_, r.pinned[source.Key], _ = strings.Cut(source.Text, "@")
		if pinned, known := source.Get("version").Str(); known {
			r.pinned[source.Key] = pinned
		}
	}
	var config []*syntax.Node
	if r.projectFile != document {
		config = field(r.projectFile, "config").Entries()
	}
	r.readScope(document, slices.Concat(config, field(document, "config").Entries(), field(document, "configuration").Entries()))
	for _, component := range field(document, "components").Entries() {
		r.readScope(component, field(component, "inputs").Entries())
	}
}

func (r *yamlReader) readScope(node *syntax.Node, config []*syntax.Node) {
	r.scope = &Scope{Node: node, Names: map[string]*Definition{}}
	r.Scopes = append(r.Scopes, r.scope)
	for _, entry := range config {
		r.scope.Names[strings.TrimPrefix(entry.Key, r.projectName+":")] = &Definition{Section: "config", Node: entry}
	}
	variables := field(node, "variables").Entries()
	for _, entry := range variables {
		r.scope.Names[entry.Key] = &Definition{Section: "variables", Node: entry}
	}
	var declared []*Definition
	for _, entry := range field(node, "resources").Entries() {
		definition := &Definition{Section: "resources", Node: entry, Resource: r.declare(entry)}
		r.scope.Names[entry.Key], declared = definition, append(declared, definition)
	}
	for _, entry := range variables {
		r.valueOf(r.scope.Names[entry.Key])
	}
	for _, definition := range declared {
		r.fill(definition.Resource, definition.Node)
	}
	for _, definition := range declared {
		// A resource that is only read has no inputs to check.
		if resource := definition.Resource; field(definition.Node, "get") == nil {
			resource.resolve()
			resource.respell()
			resource.finish()
		}
	}
	for _, output := range field(node, "outputs").Entries() {
		r.expand(output)
	}
}

// declare returns a resource with all that needs no other name.
func (r *yamlReader) declare(entry *syntax.Node) *Resource {
	resource := &Resource{Program: r.Program, key: entry.Key, Name: field(entry, "name")}
	if token := field(entry, "type"); token.Present() {
		resource.Token, resource.TypeSpan = token.Text, token.Span
	}
	if resource.Name == nil {
		resource.Name = &syntax.Node{Kind: syntax.String, Text: entry.Key, Span: entry.KeySpan}
	} else if strings.Contains(resource.Name.Text, "${") {
		resource.Name = &syntax.Node{}
	}
	if strings.EqualFold(resource.Token, providerToken) {
		if resource.Token = providerToken; field(entry, "defaultProvider").True() {
			r.defaultProvider = resource
		}
	}
	return resource
}

// fill gives a resource its inputs and options, once every name is declared.
func (r *yamlReader) fill(resource *Resource, entry *syntax.Node) {
	resource.Inputs = r.expand(field(entry, "properties"))
	if resource.Inputs.Absent() {
		resource.Inputs = &syntax.Node{Kind: syntax.Mapping, Span: resource.TypeSpan, Extra: &syntax.Extra{Dialect: syntax.ReadOnly{}}}
	}
	resource.Options = r.expand(field(entry, "options"))
	r.expand(field(entry, "get"))
	for _, option := range resource.Options.Entries() {
		if i := slices.IndexFunc(Options, func(name string) bool { return strings.EqualFold(name, option.Key) }); i >= 0 {
			option.Key = Options[i]
		}
	}
	// One version of a package serves the whole program.
	if pinned, known := resource.Options.Get("version").Str(); known {
		pkg, _, _ := strings.Cut(strings.TrimPrefix(resource.Token, "pulumi:providers:"), ":")
		r.pinned[pkg] = pinned
	}
	strays := r.standalone && r.checkKeys(resource, entry)
	if strays || entry.Is(syntax.Open) || entry.Is(syntax.Invalid) {
		// What is lacking may be under the key that is wrong.
		resource.Inputs.Mark(syntax.Open)
		if resource.Options == nil {
			resource.Options = &syntax.Node{}
		}
	}
}

// field returns an entry of the language itself, whose keys match in any letter case.
func field(mapping *syntax.Node, key string) *syntax.Node {
	for _, entry := range mapping.Entries() {
		if strings.EqualFold(entry.Key, key) {
			return entry
		}
	}
	return nil
}
