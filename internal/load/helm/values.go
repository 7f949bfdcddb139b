package helm

import (
	"errors"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/conform"
	"pulumi-k8s-lsp/internal/rules/operator"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/placeholder"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

const (
	defaultsFile = "values.yaml"
	schemaFile   = "values.schema.json"
)

// readValues claims a chart's defaults, and the values files beside them or in its ci folder.
func readValues(input *load.Input) *rules.Unit {
	source := input.Source
	chart := chartOfValues(input.Files, source.Path)
	if chart == "" {
		return nil
	}
	isDefaults := source.Path == path.Join(chart, defaultsFile)
	read := yaml.Parse(source, yaml.Options{})
	objects := rules.Manifests(rules.Manifest, read.Roots...)
	isManifest := slices.ContainsFunc(objects, func(object *rules.Object) bool { return object.APIVersion != "" && object.Kind != "" })
	isTemplated := slices.ContainsFunc(read.Problems, func(problem syntax.Problem) bool { return problem.Fault == syntax.Template })
	// Helm lets a later key win, and charts rely on that.
	problems := slices.DeleteFunc(read.Problems, func(problem syntax.Problem) bool {
		return problem.Fault != syntax.Malformed && problem.Fault != syntax.LimitExceeded
	})
	// With no schema, a sound file is claimed only to keep it from being taken for a manifest.
	if isManifest && !isDefaults || isTemplated || len(objects)+len(problems) == 0 && !hasSchema(input.Files, chart) {
		return nil
	}
	source.Dialect = yaml.DialectOf(source.Text)
	return &rules.Unit{Problems: problems, Check: func(p *rules.Pass) {
		p.Count()
		if len(read.Roots) != 1 || read.Roots[0].Kind != syntax.Mapping {
			return
		}
		operator.CheckValuesFile(p, read.Roots[0])
		values := read.Roots[0].Clone()
		placeholder.Forget(values)
		values.Items = slices.DeleteFunc(values.Items, func(entry *syntax.Node) bool { return entry.Key == "sops" && entry.Entry("mac") != nil })
		if isDefaults {
			values.Visit(leaveToUser)
		}
		checkValues(p, chart, values)
	}}
}

// chartOfValues returns the chart that a file's name and place say it configures, or "".
func chartOfValues(workspace files.Reader, file string) string {
	folder, name := path.Split(file)
	if !strings.HasSuffix(name, ".yaml") && !strings.HasSuffix(name, ".yml") || name == chartFile || strings.Contains(name, ".schema.") {
		return ""
	}
	if folder = path.Clean(folder); strings.Contains(name, "values") && IsChart(workspace, folder) {
		return folder
	}
	if base := path.Base(folder); (base == "values" || base == "ci" && strings.Contains(name, "values")) && IsChart(workspace, path.Dir(folder)) {
		return path.Dir(folder)
	}
	return ""
}

// hasSchema reports whether a chart, or one that is unpacked in it, has a schema.
func hasSchema(workspace files.Reader, chart string) bool {
	if _, found := files.Find(workspace, chart, schemaFile); found {
		return true
	}
	subcharts, _ := workspace.List(chart + "/charts")
	return slices.ContainsFunc(subcharts, func(entry files.Entry) bool {
		return entry.IsFolder && !entry.IsLink && hasSchema(workspace, chart+"/charts/"+entry.Name)
	})
}

// leaveToUser allows for defaults that are left out or blank, so that whoever installs the chart must set them.
func leaveToUser(n *syntax.Node) {
	if n.Empty() {
		n.Forget()
	} else if n.Kind == syntax.Mapping {
		n.Mark(syntax.Open)
	}
}

// checkValues merges values over a chart's defaults, and checks them against its schema and its subcharts'.
func checkValues(p *rules.Pass, chart string, values *syntax.Node) {
	if file := path.Join(chart, defaultsFile); file != p.Source.Path {
		mergeDefaults(values, documentAt(p.Files, file).root)
	}
	if _, found := files.Find(p.Files, chart, schemaFile); found {
		checkAgainstSchema(p, path.Join(chart, schemaFile), values)
	}
	for _, child := range instantiate(chartAt(p.Files, chart, 0), "", nil, new(maxInstances)).children {
		entry := values.Entry(child.alias)
		isUnpacked := strings.HasPrefix(child.folder, chart+"/charts/") && child.archived == nil
		if isUnpacked && len(entry.Entries()) > 0 && isEnabled(child.requirement, values, values.Get("tags")) {
			// The parent passes its globals down.
			entry.Mark(syntax.Open)
			checkValues(p, child.folder, entry)
		}
	}
}

var schemasByFile files.Memo[string, compiled]

func checkAgainstSchema(p *rules.Pass, file string, values *syntax.Node) {
	loaded := schemasByFile.Get(p.Files, file, compile)
	if loaded.err != nil {
		cause := loaded.err
		for errors.Unwrap(cause) != nil {
			cause = errors.Unwrap(cause)
		}
		p.ReportSpan(conform.Unavailable, values, values.Heading(), "%s was not loaded, so nothing is checked against it: %s",
			schemaFile, strings.Join(strings.Fields(cause.Error()), " "))
		return
	}
	loaded.schema.Check(p, values, values.Value())
	// What is wrong in the defaults is reported there.
	p.Withdraw(func(finding *rules.Finding) bool {
		return finding.Rule == conform.Mismatch && finding.Location.Path != p.Source.Path
	})
}

type compiled struct {
	schema *conform.Schema
	err    error
}

func compile(workspace files.Reader, file string) (loaded compiled) {
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(file, "/")}
	// In Helm's default draft a format asserts nothing, but the library holds that only for a schema that names its draft.
	formats := map[string]func(any) bool{}
	if text, _ := workspace.Read(file); !strings.Contains(text, `"$schema"`) {
		for name := range jsonschema.Formats {
			formats[name] = func(any) bool { return true }
		}
	}
	loaded.schema, loaded.err = conform.Compile(address.String(), conform.Options{
		Draft: jsonschema.Draft2020, Formats: formats,
		Load: func(reference string) (string, error) {
			address, err := url.Parse(reference)
			if err != nil || address.Scheme != "file" {
				return "", errors.New("it refers to a schema outside the workspace")
			}
			if !strings.HasPrefix(file, "/") {
				address.Path = strings.TrimPrefix(address.Path, "/")
			}
			return workspace.Read(path.Clean(address.Path))
		},
	})
	return loaded
}

// mergeDefaults adds what values leave out. As in Helm, a null removes a default, and lists are replaced.
func mergeDefaults(values, defaults *syntax.Node) {
	if !defaults.Complete() {
		values.Mark(syntax.Open)
	}
	own := make(map[string]*syntax.Node, len(values.Items))
	for _, entry := range values.Items {
		own[entry.Key] = entry
	}
	for _, fallback := range defaults.Entries() {
		switch entry := own[fallback.Key]; {
		case entry == nil:
			added := fallback.Clone()
			added.Mark(syntax.Merged)
			values.Add(added)
		case entry.Kind == syntax.Null:
			own[entry.Key] = nil
		case entry.Kind == syntax.Mapping && fallback.Kind == syntax.Mapping:
			mergeDefaults(entry, fallback)
		}
	}
	values.Items = slices.DeleteFunc(values.Items, func(entry *syntax.Node) bool {
		kept, written := own[entry.Key]
		return written && kept == nil
	})
}
