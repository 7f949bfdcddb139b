package pulumi

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/golang"
	"pulumi-k8s-lsp/internal/syntax/script"
)

type goSDK struct{}

var goIdioms = &idioms{
	name: ".Metadata.Name().Elem()", id: ".ID()", refusal: "it does not compile",
	toString: "convert it with pulumi.Sprintf", toNumber: "convert it with strconv.Atoi",
	strayKeyword: "%s has no field %s; put it under OtherFields",
}

func (goSDK) idioms() *idioms               { return goIdioms }
func (goSDK) spell(field string) string     { return golang.Name(field) }
func (goSDK) apiName(written string) string { return golang.Camel(written) }
func (goSDK) mainFunction() string          { return golang.Main }
func (goSDK) packageOf(file string) string  { return files.Folder(file) }
func (goSDK) locks(string) [][2]string      { return nil }

func (goSDK) mayUsePulumi(source *syntax.Source) bool {
	return strings.Contains(source.Text, `"github.com/pulumi/`) && !strings.Contains(source.Path, "/vendor/") && !isGoTest(source.Path)
}

// isGoTest reports whether a file is a test, whose resources reach only mocks.
func isGoTest(file string) bool { return strings.HasSuffix(file, "_test.go") }

var goLanguage = sync.OnceValue(func() *script.Language {
	language := golang.Language
	language.Typed = goBrackets
	return &language
})

func (goSDK) parse(source *syntax.Source) *script.File { return golang.Parse(source, goLanguage()) }

func isPulumiForGo(module string) bool {
	return slices.Equal(goSDK{}.library(module), []string{"@pulumi"})
}

// goBrackets returns what a new value needs around it to compile within a literal.
func goBrackets(in script.Literal, kind syntax.Kind) (before, after string, ok bool) {
	element := in.Type[strings.LastIndexAny(in.Type, "].")+1:]
	if element == "any" || element == "interface{}" || element == "UntypedArgs" {
		opening := map[syntax.Kind]string{syntax.Mapping: "map[string]any{", syntax.List: "[]any{"}[kind]
		if opening == "" {
			return "", "", true
		}
		return opening, "}", true
	}
	module := in.File.ImportedAs(isPulumiForGo)
	wrapper := map[syntax.Kind]string{syntax.String: "String", syntax.Int: "Int", syntax.Float: "Float64", syntax.Bool: "Bool"}[kind]
	takesAny := element == "Map" || element == "Array"
	switch {
	case element == "string":
		return "", "", kind == syntax.String
	case module == "":
	case wrapper != "" && (in.Keywords || takesAny || strings.HasPrefix(element, wrapper)):
		return module + "." + wrapper + "(", ")", true
	case takesAny && kind == syntax.Mapping:
		return module + ".Map{", "}", true
	case takesAny && kind == syntax.List:
		return module + ".Array{", "}", true
	}
	return "", "", false
}

// goSDKPath matches the import path of a package of a provider's SDK, or of Pulumi's own.
var goSDKPath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^github\.com/[\w-]+/pulumi(?:-([\w-]+))?/sdk(?:/v\d+)?/go/[\w-]+(?:/(.*))?$`)
})

func (goSDK) library(module string) []string {
	match := goSDKPath().FindStringSubmatch(module)
	switch {
	case match == nil || match[1] == "" && !strings.Contains(module+"/", "/go/pulumi/"):
		return []string{module}
	case match[1] == "":
		match[1] = "pulumi"
	}
	return append([]string{"@" + match[1]}, strings.FieldsFunc(match[2], func(r rune) bool { return r == '/' })...)
}

func (goSDK) filesOf(workspace files.Reader, pkg string) (found []string) {
	entries, _ := workspace.List(pkg)
	for _, entry := range entries {
		isIgnored := entry.Name[0] == '_' || entry.Name[0] == '.' || isGoTest(entry.Name)
		if !entry.IsFolder && strings.HasSuffix(entry.Name, ".go") && !isIgnored {
			found = append(found, path.Join(pkg, entry.Name))
		}
	}
	return found
}

func (s goSDK) entry(workspace files.Reader, main string) string {
	if files.IsFile(workspace, main) {
		main = path.Dir(main)
	}
	for _, file := range s.filesOf(workspace, main) {
		if text, _ := workspace.Read(file); strings.Contains(text, "func main(") {
			return file
		}
	}
	return ""
}

func (goSDK) requirement(p *project, folder, pkg string) (string, bool) {
	// A module may need two major versions at once.
	var all []string
	for _, required := range goModuleAt(p.files, folder).versions {
		if strings.HasPrefix(required.Path, "github.com/pulumi/pulumi-"+pkg+"/sdk") {
			all = append(all, required.Version)
		}
	}
	return strings.Join(all, " || "), len(all) > 0
}

func (goSDK) shape(path []string) script.Shape {
	name := path[len(path)-1]
	ends := func(suffixes ...string) bool {
		return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
	}
	switch isCore := path[0] == "@pulumi"; {
	case !strings.HasPrefix(path[0], "@") || len(path) == 1:
	case ends("Input") || isCore && ends("Resource", "ResourceOption"):
		return script.NullShape
	case ends("Array"):
		return script.ListShape
	case ends("Map") && name != "ConfigMap" || name == "UntypedArgs":
		return script.MapShape
	case ends("Args"):
		return script.RecordShape
	case isCore:
		return map[string]script.Shape{"String": script.StringShape, "Int": script.NumberShape, "Bool": script.BoolShape}[name]
	}
	return ""
}

func (goSDK) keepOutput(printing *script.Printing) (string, []syntax.Edit) {
	const name = "pulumi.Sprintf"
	at, module := printing.Span(), printing.File.ImportedAs(isPulumiForGo)
	text, wrapper := at.Source.Text, module+".String("
	if printing.Form != script.Formatted || !strings.HasSuffix(text[:at.Start], wrapper) || !strings.HasPrefix(text[at.End:], ")") {
		return name, nil
	}
	edits := []syntax.Edit{
		at.Source.Span(at.Start-len(wrapper), printing.Callee().End).Replace(module + ".Sprintf"),
		at.Source.Span(at.End, at.End+1).Replace(""),
	}
	// An import that is no longer used does not compile.
	if line := goFmtImport().FindStringIndex(text); line != nil && strings.Count(text, "fmt.") == 1 {
		edits = append(edits, at.Source.Span(line[0], line[1]).Replace(""))
	}
	return name, edits
}

var goFmtImport = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^[ \t]*(?:import )?"fmt"\r?\n(?:\r?\n)?`) })
