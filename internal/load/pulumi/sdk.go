package pulumi

import (
	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/script"
)

// sdk is all that differs between Pulumi's SDKs. With a parser, it is what a further language needs.
type sdk interface {
	spelling

	// mayUsePulumi is the quick test that keeps other source files from being parsed.
	mayUsePulumi(source *syntax.Source) bool
	parse(source *syntax.Source) *script.File
	// packageOf returns the path of the package that a file belongs to, and filesOf that package's files.
	packageOf(file string) string
	filesOf(workspace files.Reader, pkg string) []string
	// find returns the path of the package that an import leads to within the workspace, or "".
	find(workspace files.Reader, from, module string) string
	// library returns the path by which any other module is known. Pulumi's start with a name such as @kubernetes.
	library(module string) []string
	// entry returns the file with which a project starts, or "". Main is the path that the project names, or its folder.
	entry(workspace files.Reader, main string) string
	// mainFunction returns the export of that file which then runs, if it has one.
	mainFunction() string

	// shape says what sort of type a name in a library is.
	shape(path []string) script.Shape
	// call returns the result of a call into Pulumi's libraries, or nil for any other.
	call(h *host, call *script.Call) *script.Value

	// requirement returns the range of a provider's versions that a folder's manifest declares.
	requirement(p *project, folder, pkg string) (string, bool)
	// locks returns the names of lock files, each with a pattern that captures a provider's version.
	locks(pkg string) [][2]string

	// keepOutput returns the edits that make an output of a string that is built from outputs, and what it then uses.
	keepOutput(printing *script.Printing) (name string, edits []syntax.Edit)
}

// spelling is how a language, Pulumi YAML too, writes what the API names.
type spelling interface {
	// spell returns a field's name as a keyword or a member, and apiName undoes that as far as it can without a schema.
	spell(field string) string
	apiName(written string) string
	idioms() *idioms
}

// idioms are the small differences between the SDKs, and the words that messages use for them.
type idioms struct {
	// respellsMappings means that a plain mapping's keys may be spelt as keywords are.
	respellsMappings bool
	// name and id read those of a resource, after the variable that holds it.
	name, id string
	// unsecret follows the name of Pulumi's module, or is "".
	unsecret string
	// ready is the option's value that waits for a chart's resources, with %s for the chart, or "".
	ready string
	// refusal is what becomes of a keyword that its class lacks.
	refusal string
	// strayKeyword is the message for one that a CustomResource lacks, with %s for the class and the keyword.
	strayKeyword string
	// toString and toNumber say how to convert a value.
	toString, toNumber string
}

var sdks = map[syntax.Language]sdk{syntax.TypeScript: typeScriptSDK{}, syntax.Python: pythonSDK{}, syntax.Go: goSDK{}}

// runtimes gives the language of each of Pulumi's runtimes that has an sdk.
var runtimes = map[string]syntax.Language{"nodejs": syntax.TypeScript, "bun": syntax.TypeScript, "python": syntax.Python, "go": syntax.Go}

// oneFilePerModule answers for an sdk whose imports name files, and whose literals have no types.
type oneFilePerModule struct{}

func (oneFilePerModule) packageOf(file string) string                { return file }
func (oneFilePerModule) filesOf(_ files.Reader, pkg string) []string { return []string{pkg} }
func (oneFilePerModule) shape([]string) script.Shape                 { return "" }

// apiSpelling answers for a language that writes names as the API does.
type apiSpelling struct{}

func (apiSpelling) spell(field string) string     { return field }
func (apiSpelling) apiName(written string) string { return written }

type yamlSpelling struct{ apiSpelling }

var yamlIdioms = &idioms{
	name: ".metadata.name", id: ".id",
	toString: "convert it with fn::toJSON", toNumber: "use one ${…} of type integer, with no other text",
}

func (yamlSpelling) idioms() *idioms { return yamlIdioms }
