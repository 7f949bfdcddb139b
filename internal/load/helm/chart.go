package helm

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/load/helm/gotemplate"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// chart is a chart as Helm would load it. It is shared, and must not be changed.
type chart struct {
	// folder is its path, which for one in an archive goes on from the archive's.
	folder string
	// metadata is the root of Chart.yaml, and defaults that of values.yaml. Either may be nil.
	metadata, defaults *syntax.Node
	requirements       []*syntax.Node
	templates          []*templateFile
	// others are the names of its other files. Archived holds all texts by name, or is nil if it is a folder.
	others   []string
	archived map[string]string
	// linked are those of the others whose text is unknown, since they link out of the chart.
	linked []string
	// subcharts are those in its charts folder, and those of the workspace that stand in for absent ones.
	subcharts []*chart
	// absent names the dependencies that cannot be found.
	absent []string
	// unread says what else Helm would read, but we do not.
	unread []rules.Unread
	// broken means that Helm cannot load it, which its files' own checks report.
	broken   bool
	spelling *spelling
}

// templateFile is a file under templates.
type templateFile struct {
	// name is its path from the chart's folder.
	name   string
	source *syntax.Source
	// definitions is nil if it does not parse. The file's top-level template has the name "".
	definitions gotemplate.Parsed
	failure     *gotemplate.Failure
	outline     func() *outline
}

func newTemplateFile(name string, source *syntax.Source) *templateFile {
	t := &templateFile{name: name, source: source}
	t.definitions, t.failure = gotemplate.Parse("", gotemplate.TextOf(source))
	t.outline = sync.OnceValue(func() *outline { return outlineOf(t.definitions) })
	return t
}

func sourceOf(file, text string) *syntax.Source {
	return &syntax.Source{Path: file, Text: text, Dialect: syntax.InPlace{Written: yaml.DialectOf(text)}}
}

type templateKey struct{ chart, name string }

var templateFiles files.Memo[templateKey, *templateFile]

func templateAt(workspace files.Reader, chart, name string) *templateFile {
	return templateFiles.Get(workspace, templateKey{chart, name}, func(workspace files.Reader, key templateKey) *templateFile {
		file := path.Join(key.chart, key.name)
		text, _ := workspace.Read(file)
		return newTemplateFile(key.name, sourceOf(file, text[:min(len(text), syntax.MaxFileSize)]))
	})
}

func (c *chart) name() string    { return textOf(c.metadata.Get("name")) }
func (c *chart) isLibrary() bool { return isLibrary(c.metadata) }

// textOf returns any scalar as text, since Helm reads a chart's metadata so.
func textOf(node *syntax.Node) string {
	if !node.Scalar() {
		return ""
	}
	return node.Text
}

// document is a file of values or metadata.
type document struct {
	// root is nil if the file is empty or absent.
	root   *syntax.Node
	broken bool
}

// ValuesIn returns the values in a text, and whether it is a valid mapping. They are nil if it has none.
func ValuesIn(source *syntax.Source) (*syntax.Node, bool) {
	read := parseDocument(source)
	return read.root, !read.broken
}

// parseDocument merges the documents of a file, as Helm does those of values.
func parseDocument(source *syntax.Source) (d document) {
	read := yaml.Parse(source, yaml.Options{})
	d.broken = slices.ContainsFunc(read.Problems, func(problem syntax.Problem) bool {
		return problem.Fault == syntax.Malformed || problem.Fault == syntax.LimitExceeded || problem.Fault == syntax.Template
	})
	for _, root := range read.Roots {
		root.Visit(func(n *syntax.Node) { n.Flags &^= syntax.Merged })
		switch {
		case root.Kind == syntax.Null:
		case root.Kind != syntax.Mapping:
			d.broken = true
		case d.root == nil:
			d.root = root
		default:
			overlay(d.root, root)
		}
	}
	return d
}

var documents files.Memo[string, document]

func documentAt(workspace files.Reader, file string) document {
	return documents.Get(workspace, file, func(workspace files.Reader, file string) document {
		text, _ := workspace.Read(file)
		if len(text) > syntax.MaxFileSize {
			return document{broken: true}
		}
		return parseDocument(sourceOf(file, text))
	})
}

// chartKey has the depth of the dependency, which ends a ring of charts that require each other.
type chartKey struct {
	folder string
	depth  int
}

// maxChartDepth bounds how deep subcharts nest.
const maxChartDepth = 8

var charts files.Memo[chartKey, *chart]

func chartAt(workspace files.Reader, folder string, depth int) *chart {
	return charts.Get(workspace, chartKey{folder, depth}, loadChart)
}

func loadChart(workspace files.Reader, key chartKey) *chart {
	c, listed := &chart{folder: key.folder, spelling: &spelling{}}, contentsOf(workspace, key.folder)
	c.readSettings(func(name string) document { return documentAt(workspace, path.Join(key.folder, name)) })
	c.unread, c.linked, c.others = slices.Clone(listed.unread), listed.linked, slices.Clone(listed.linked)
	for _, name := range listed.names {
		if strings.HasPrefix(name, "templates/") {
			c.templates = append(c.templates, templateAt(workspace, key.folder, name))
		} else {
			c.others = append(c.others, name)
		}
	}
	if key.depth == maxChartDepth {
		c.absent = []string{"its dependencies"}
		return c
	}
	for _, subchart := range listed.subcharts {
		if !strings.HasSuffix(subchart, ".tgz") {
			c.subcharts = append(c.subcharts, chartAt(workspace, subchart, key.depth+1))
		} else if unpacked := archiveAt(workspace, subchart); unpacked.chart != nil {
			c.subcharts = append(c.subcharts, unpacked.chart)
		} else {
			c.unread = append(c.unread, rules.Unread{Path: subchart, Reason: unpacked.failure})
		}
	}
	for _, requirement := range c.requirements {
		name := textOf(requirement.Get("name"))
		if slices.ContainsFunc(c.subcharts, func(sub *chart) bool { return sub.name() == name }) {
			continue
		}
		if folder := findDependency(workspace, key.folder, requirement); folder != "" {
			c.subcharts = append(c.subcharts, chartAt(workspace, folder, key.depth+1))
		} else {
			c.absent = append(c.absent, name)
		}
	}
	return c
}

func (c *chart) readSettings(read func(name string) document) {
	metadata, defaults := read(chartFile), read(defaultsFile)
	c.metadata, c.defaults, c.broken = metadata.root, defaults.root, metadata.broken || defaults.broken || metadata.root == nil
	c.requirements = c.metadata.Get("dependencies").Elements()
	if len(c.requirements) == 0 && !c.metadata.Get("apiVersion").Equals("v2") {
		c.requirements = read("requirements.yaml").root.Get("dependencies").Elements()
	}
}

// findDependency returns the folder of a chart in the workspace that meets a requirement, or "".
func findDependency(workspace files.Reader, folder string, requirement *syntax.Node) string {
	name := textOf(requirement.Get("name"))
	if name == "" || strings.ContainsAny(name, `/\`) {
		return ""
	}
	meets := func(candidate string) bool {
		if candidate == folder || !IsChart(workspace, candidate) {
			return false
		}
		metadata := documentAt(workspace, path.Join(candidate, chartFile)).root
		return metadata.Get("name").Equals(name) && isInRange(textOf(metadata.Get("version")), textOf(requirement.Get("version")))
	}
	if relative, isLocal := strings.CutPrefix(textOf(requirement.Get("repository")), "file://"); isLocal && meets(path.Join(folder, relative)) {
		return path.Join(folder, relative)
	}
	// A repository keeps its charts side by side, or in a few sibling folders.
	group := path.Dir(folder)
	if meets(path.Join(group, name)) {
		return path.Join(group, name)
	}
	groups, _ := workspace.List(path.Dir(group))
	for _, entry := range groups {
		if candidate := path.Join(path.Dir(group), entry.Name, name); entry.IsFolder && !entry.IsLink && meets(candidate) {
			return candidate
		}
	}
	return ""
}

func isInRange(version, wanted string) bool {
	if wanted == "" {
		return true
	}
	constraint, err := semver.NewConstraint(wanted)
	if err != nil {
		return false
	}
	parsed, err := semver.NewVersion(version)
	return err == nil && constraint.Check(parsed)
}
