package pulumi

import (
	"path"
	"regexp"
	"strings"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/python"
	"pulumi-k8s-lsp/internal/syntax/script"
)

type pythonSDK struct{ oneFilePerModule }

var pythonIdioms = &idioms{
	respellsMappings: true, name: ".metadata.name", id: ".id", unsecret: ".Output.unsecret", ready: "%s.ready",
	refusal: "Python raises a TypeError", toString: "convert it with str()", toNumber: "convert it with int()",
	strayKeyword: "in Python, %s takes only api_version, kind, metadata and spec; for %s, put the object under objs of a ConfigGroup",
}

func (pythonSDK) idioms() *idioms                          { return pythonIdioms }
func (pythonSDK) spell(field string) string                { return python.Name(field) }
func (pythonSDK) apiName(written string) string            { return python.Camel(written) }
func (pythonSDK) parse(source *syntax.Source) *script.File { return python.Parse(source) }
func (pythonSDK) mainFunction() string                     { return "" }

func (pythonSDK) mayUsePulumi(source *syntax.Source) bool {
	has := func(text string) bool { return strings.Contains(source.Text, text) }
	return has("import pulumi") || has("from pulumi") || has("pulumi_kubernetes")
}

func (pythonSDK) library(module string) []string {
	parts := strings.Split(module, ".")
	if parts[0] == "" {
		return nil
	}
	for _, prefix := range []string{"pulumi_", "pulumiverse_"} {
		if name, found := strings.CutPrefix(parts[0], prefix); found {
			parts[0] = "@" + name
		}
	}
	if parts[0] == "pulumi" {
		parts[0] = "@pulumi"
	}
	return parts
}

func (pythonSDK) entry(workspace files.Reader, main string) string {
	for _, file := range []string{path.Join(main, pythonMain), main} {
		if strings.HasSuffix(file, ".py") && files.IsFile(workspace, file) {
			return file
		}
	}
	return ""
}

func (pythonSDK) call(h *host, call *script.Call) *script.Value {
	pkg, path := libraryOf(call.Callee)
	if pkg == "" {
		return h.methodCall(call)
	}
	switch name := path[len(path)-1]; {
	case pkg == "pulumi" || !call.New && (name == "" || name[0] < 'A' || name[0] > 'Z'):
		return h.libraryCall(call, pkg, path)
	case strings.HasSuffix(name, "ArgsDict"):
		return call.Keywords
	case strings.HasSuffix(name, "Args") || strings.HasSuffix(name, "Opts"):
		call.Keywords.Open = call.Keywords.Open || call.Args.Open || len(call.Args.Entries) > 0
		return h.tagArgs(call, pkg, path)
	}
	token := h.tokenOf(pkg, path)
	return h.construct(call, token, pythonArguments(call, token))
}

// positionalInputs has those that the hand-written classes take after the resource's name, before their options.
var positionalInputs = map[string][]string{
	customResourceToken:           {"api_version", "kind", "spec", "metadata"},
	customResourceToken + "Patch": {"api_version", "kind", "spec", "metadata"},
	oldConfigFileToken:            {"file"},
	oldConfigGroupToken:           {"files", "yaml"},
	oldDirectoryToken:             {"directory"},
}

// pythonArguments tells inputs from options. Inputs are keywords, or one Args object.
func pythonArguments(call *script.Call, token string) arguments {
	keywords := call.Keywords.Without("resource_name", "opts", "__props__")
	keywords.Keywords, keywords.Open = true, keywords.Open || call.Args.Open
	second := call.Arg(1, "")
	given := arguments{call.Arg(0, "resource_name"), &script.Entry{Value: keywords, Written: call.Span}, call.Arg(2, "opts")}
	switch positional := positionalInputs[token]; {
	case positional != nil && !second.Value.Keywords:
		for i, key := range positional[:min(len(positional), max(len(call.Args.Entries)-1, 0))] {
			keywords.Set(key, *call.Arg(i+1, ""))
		}
		if spec := keywords.Entry("spec"); spec != nil && spec.Value.Absent() {
			spec.Value = &script.Value{Kind: script.Undefined}
		}
		given.options = call.Arg(len(positional)+1, "opts")
	case token == oldChartToken && keywords.Entry("config") != nil:
		given.inputs = keywords.Entry("config")
	case keywords.Entry("args") != nil && len(keywords.Entries) == 1:
		given.inputs = keywords.Entry("args")
	case second.Value.Tag == optionsTag{} || len(keywords.Entries) > 0:
		given.options = call.Arg(1, "opts")
	case !second.Value.Absent():
		if given.inputs = second; !second.Value.Keywords {
			// It may be the options.
			given.inputs, given.options = &script.Entry{Value: &script.Value{}, Written: second.Written}, &script.Entry{Value: &script.Value{}}
		}
	}
	return given
}

func (pythonSDK) requirement(p *project, folder, pkg string) (string, bool) {
	// A requirement stands alone, in a list of strings, or as a key whose value may be a table.
	pattern := regexp.MustCompile(`(?im)^[^#\n]*?\bpulumi[-_.]` + pkg +
		`(?:\[[^\]\n]*\])?(?:"?[ \t]*=[ \t]*(?:\{[^"\n]*)?["']([^"'\n]*)|([ \t<>=~!(][^"';#\\\n]*|["'\r]|$))`)
	for _, name := range pythonManifests {
		if match := pattern.FindStringSubmatch(p.read(path.Join(folder, name))); match != nil {
			return strings.TrimSpace(match[1] + match[2]), true
		}
	}
	return "", false
}

func (pythonSDK) locks(pkg string) [][2]string {
	table := `(?m)^name = "pulumi[-_]` + pkg + `"\s+version = "` + exactVersion
	return [][2]string{
		{"uv.lock", table}, {"poetry.lock", table}, {"pdm.lock", table},
		{"Pipfile.lock", `"pulumi[-_]` + pkg + `": \{[^{}]*"version": "==` + exactVersion},
	}
}

func (pythonSDK) keepOutput(printing *script.Printing) (string, []syntax.Edit) {
	module, edits := pulumiImport(printing.File, "pulumi", "import pulumi")
	at, parts := printing.Span(), printing.Parts()
	switch {
	case printing.Form == script.Concatenated:
		return "Output.concat", append(edits, at.Replace(module+".Output.concat("+codeOf(parts)+")"))
	case printing.Form == script.Serialized:
		return "Output.json_dumps", append(edits, printing.Callee().Replace(module+".Output.json_dumps"))
	case parts == nil:
		return "Output.format", nil
	}
	var format strings.Builder
	for _, part := range parts {
		if format.WriteString(strings.NewReplacer("{", "{{", "}", "}}").Replace(part.Text)); part.Code.Source != nil {
			format.WriteString("{}")
		}
	}
	return "Output.format", append(edits, at.Replace(module+".Output.format("+at.Source.Dialect.Render(format.String())+", "+codeOf(parts)+")"))
}
