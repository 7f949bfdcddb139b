package helm

import (
	"path"
	"slices"
	"strings"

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

// readValues handles a chart's defaults, and the values files beside them or in its ci folder.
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
	// With no schema, a valid file is handled here only to keep it from being taken for a manifest.
	if isManifest && !isDefaults || isTemplated || len(objects)+len(problems) == 0 && !chartAt(input.Files, chart, 0).hasSchema(input.Files) {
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
		c := chartAt(p.Files, chart, 0)
		if c.isForeign(source.Path, values) {
			return
		}
		if isDefaults {
			checkDefaults(p, c, values)
			leaveToUser(values)
		} else {
			mergeDefaults(values, c.defaults)
		}
		checkValues(p, c.instance(), values)
		// What is wrong in the defaults is reported there.
		p.Withdraw(func(finding *rules.Finding) bool {
			return finding.Rule == conform.Mismatch && finding.Location.Path != source.Path
		})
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

// isForeign reports whether a file such as memcached-values.yaml lies beside this chart but configures another one.
// With subcharts, the likelier mistake is that the keys lack a subchart's name.
func (c *chart) isForeign(file string, values *syntax.Node) bool {
	const fewestKeys = 3
	if path.Dir(file) != c.folder || strings.HasPrefix(path.Base(file), "values") || c.defaults == nil || len(c.subcharts)+len(c.absent) > 0 {
		return false
	}
	isKnown := func(entry *syntax.Node) bool { return entry.Key != "global" && c.defaults.Entry(entry.Key) != nil }
	return len(values.Items) >= fewestKeys && len(c.defaults.Items) > 0 && !slices.ContainsFunc(values.Items, isKnown)
}

// hasSchema reports whether a chart, or any of its subcharts, has a schema.
func (c *chart) hasSchema(workspace files.Reader) bool {
	_, isArchived := c.archived[schemaFile]
	_, found := files.Find(workspace, c.folder, schemaFile)
	return found || isArchived || slices.ContainsFunc(c.subcharts, func(subchart *chart) bool { return subchart.hasSchema(workspace) })
}

// leaveToUser allows for defaults that are left out or blank, so that whoever installs the chart must set them.
func leaveToUser(values *syntax.Node) {
	values.Visit(func(n *syntax.Node) {
		if n.Empty() {
			n.Forget()
		}
	})
	markOpen(values)
}

// markOpen lets other values add to a mapping and those in it. A list is replaced whole, so its items stay closed.
func markOpen(values *syntax.Node) {
	if values.Kind == syntax.Mapping {
		values.Mark(syntax.Open)
	}
	for _, entry := range values.Entries() {
		markOpen(entry)
	}
}

func checkDefaults(p *rules.Pass, c *chart, defaults *syntax.Node) {
	// Other charts supply these.
	foreign := []string{"global"}
	for _, requirement := range c.requirements {
		if foreign = append(foreign, aliasOf(requirement)); requirement.Get("import-values").Filled() {
			return
		}
	}
	if loaded := c.schema(p.Files); loaded.schema != nil {
		loaded.schema.CheckDefaults(p, defaults, foreign)
	}
}

// checkValues checks values, with a chart's defaults merged in, against its schema and its subcharts'.
func checkValues(p *rules.Pass, in *instance, values *syntax.Node) {
	for _, child := range in.children {
		if entry := values.Entry(child.alias); len(entry.Entries()) > 0 && isEnabled(child.requirement, values, values.Get("tags")) {
			own := entry.Clone()
			// The parent passes its globals down.
			own.Mark(syntax.Open)
			mergeDefaults(own, child.defaults)
			checkValues(p, child, own)
		}
	}
	in.schema(p.Files).check(p, values)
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
