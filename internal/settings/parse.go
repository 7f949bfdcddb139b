package settings

import (
	"embed"
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/external"
	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

var invalidSetting = &rules.Rule{ID: "invalid-setting", Group: rules.Structure, Severity: rules.Error}

//go:embed pages
var pages embed.FS

// Set holds the rule on settings files.
var Set = rules.Set{Rules: []*rules.Rule{invalidSetting}, Pages: pages}

// Loader checks a settings file like any other file.
type Loader struct{}

// Read handles a settings file.
func (Loader) Read(input *load.Input) *rules.Unit {
	if isMisnamed(input.Source.Path) {
		return &rules.Unit{Check: func(p *rules.Pass) {
			at := input.Source.Span(0, len(input.Source.Text)).FirstLine()
			p.ReportAt(invalidSetting, at.Location(), "these settings are not read; name the file %s", Name)
		}}
	}
	if !IsFile(input.Source.Path) {
		return nil
	}
	tree := parseTree(input.Source)
	unit := &rules.Unit{Check: func(p *rules.Pass) { decode(&p.Reporter, tree, input.Source.Path, input.Registry, p.Files) }}
	// Completion and hover work on objects.
	for _, root := range tree.Roots {
		unit.Objects = append(unit.Objects, &rules.Object{Root: root, Skip: true})
	}
	return unit
}

// Parsed is a settings file as it was read.
type Parsed struct {
	File *File
	// Mistakes are in what File leaves out.
	Mistakes []*rules.Finding
	// SchemasAt says where each of the schema paths is written.
	SchemasAt map[string]syntax.Location
}

// Parse reads a settings file of a workspace.
func Parse(source *syntax.Source, registry *rules.Registry, workspace files.Reader) Parsed {
	var reporter rules.Reporter
	d := decode(&reporter, parseTree(source), source.Path, registry, workspace)
	return Parsed{d.file, reporter.Findings(), d.schemasAt}
}

// parseTree keeps "off" a word, and 1.30 apart from 1.3.
func parseTree(source *syntax.Source) yaml.Result {
	source.Dialect = yaml.DialectOf(source.Text)
	return yaml.Parse(source, yaml.Options{Resolve: func(plain string) (syntax.Kind, string) {
		if kind, _ := yaml.ResolveCore(plain); kind == syntax.Null {
			return kind, ""
		}
		return syntax.String, plain
	}})
}

type decoder struct {
	*rules.Reporter
	registry  *rules.Registry
	workspace files.Reader
	file      *File
	schemasAt map[string]syntax.Location
	installs  []install
}

func decode(reporter *rules.Reporter, tree yaml.Result, name string, registry *rules.Registry, workspace files.Reader) *decoder {
	d := &decoder{Reporter: reporter, registry: registry, workspace: workspace, schemasAt: map[string]syntax.Location{}}
	d.file = &File{folder: strings.TrimSuffix(name, Name)}
	d.ReportProblems(tree.Problems)
	if len(tree.Roots) == 0 {
		return d
	}
	if len(tree.Roots) > 1 {
		d.fault(tree.Roots[1].Heading(), `the settings are one document; remove the "---" above this`)
	}
	root := d.mapping(tree.Roots[0], "the settings", topKeys)
	d.file.base, d.file.exclude = d.choices(root), d.patterns(root.Entry("exclude"))
	d.file.base.Baseline = d.baseline(root.Entry("baseline"))
	for _, item := range d.strings(root.Entry("schemaLocations")) {
		d.addSchemaLocation(item)
	}
	for _, item := range d.strings(root.Entry("allowUnchecked")) {
		d.file.base.AllowUnchecked = append(d.file.base.AllowUnchecked, item.Text)
	}
	for _, item := range d.list(root.Entry("charts")) {
		d.addInstall(d.mapping(item, "a chart", chartKeys))
	}
	for _, item := range d.list(root.Entry("overrides")) {
		before := len(d.Findings())
		if item = d.mapping(item, "an override", overrideKeys); item == nil {
			continue
		}
		if item.Get("files").Empty() && len(d.Findings()) == before {
			d.fault(item.Heading(), "an override needs files, the paths that it applies to")
		}
		d.file.overrides = append(d.file.overrides, override{d.patterns(item.Entry("files")), d.choices(item)})
	}
	return d
}

// baseline returns an absolute path, or "". The file need not exist yet.
func (d *decoder) baseline(node *syntax.Node) string {
	if !d.is(node, syntax.String, "baseline") {
		return ""
	}
	name := path.Join(d.file.folder, node.Text)
	if node.Text == "" || path.IsAbs(node.Text) || !strings.HasPrefix(name, d.file.folder) {
		d.fault(node.Mention(), "the baseline must be a file at or beneath the folder of these settings")
		return ""
	}
	return name
}

func (d *decoder) addSchemaLocation(item *syntax.Node) {
	template, base := item.Text, &d.file.base
	// Only the folder before the first placeholder is sure to exist.
	fixed, _, isTemplate := strings.Cut(template, "{{")
	if isTemplate {
		fixed = path.Dir(fixed + "x")
	}
	switch err := external.CheckTemplate(template); {
	case err != nil:
		d.fault(item.Mention(), "%v", err)
	case external.IsRemote(template):
		base.SchemaLocations = append(base.SchemaLocations, template)
	case template == "" || path.IsAbs(template) || !d.exists(path.Join(d.file.folder, fixed)):
		d.fault(item.Mention(), "%s is neither a URL nor a path within the workspace", item.Show())
	default:
		base.SchemaLocations = append(base.SchemaLocations, path.Join(d.file.folder, template))
	}
}

func (d *decoder) fault(at syntax.Span, format string, args ...any) *rules.Finding {
	return d.ReportAt(invalidSetting, at.Location(), format, args...)
}

// is reports whether a node is of a kind, and complains if it is of another.
func (d *decoder) is(node *syntax.Node, kind syntax.Kind, what string) bool {
	if node.Present() && node.Kind != kind {
		d.fault(node.Mention(), "%s must be %s, not %s", what, kind, node.Show())
	}
	return node.Present() && node.Kind == kind
}

func (d *decoder) mapping(node *syntax.Node, what string, keys []string) *syntax.Node {
	if !d.is(node, syntax.Mapping, what) {
		return nil
	}
	for _, entry := range node.Entries() {
		if slices.Contains(keys, entry.Key) {
			continue
		}
		if meant := rules.Nearest(entry.Key, keys); meant != "" {
			d.fault(entry.Heading(), "there is no setting %s; did you mean %q?", syntax.Quote(entry.Key), meant).
				Suggest("Change to "+meant, entry.Dialect().Rename(entry, meant))
		} else {
			d.fault(entry.Heading(), "%s cannot have %s; use %s", what, syntax.Quote(entry.Key), strings.Join(keys, ", "))
		}
	}
	return node
}

func (d *decoder) list(node *syntax.Node) []*syntax.Node {
	if !d.is(node, syntax.List, node.Name()) {
		return nil
	}
	return node.Elements()
}

func (d *decoder) strings(list *syntax.Node) []*syntax.Node {
	return slices.DeleteFunc(slices.Clone(d.list(list)), func(item *syntax.Node) bool {
		return !d.is(item, syntax.String, "an item of "+list.Name())
	})
}

func (d *decoder) patterns(list *syntax.Node) (all patterns) {
	for _, item := range d.strings(list) {
		if p, fault := compile(item.Text); fault != "" {
			d.fault(item.Mention(), "the pattern %s %s", item.Show(), fault)
		} else {
			all = append(all, p)
		}
	}
	return all
}

func (d *decoder) choices(mapping *syntax.Node) (c Choices) {
	if version := mapping.Entry("kubernetesVersion"); d.is(version, syntax.String, "kubernetesVersion") {
		var err error
		if c.Release, err = schema.ParseRelease(version.Text); err != nil {
			d.fault(version.Mention(), "%v", err)
		}
	}
	for _, item := range d.strings(mapping.Entry("schemas")) {
		if full := d.existing(item); full != "" {
			c.Schemas, d.schemasAt[full] = append(c.Schemas, full), item.Span.Location()
		}
	}
	if given := mapping.Entry("rules"); d.is(given, syntax.Mapping, "rules") {
		c.Rules = []map[string]rules.Severity{d.severities(given)}
	}
	return c
}

// existing returns the absolute path that a string gives, or "" if nothing is there.
func (d *decoder) existing(name *syntax.Node) string {
	switch full := path.Join(d.file.folder, name.Text); {
	case name.Text == "" || path.IsAbs(name.Text) || strings.ContainsAny(name.Text, `:\`):
		d.fault(name.Mention(), "%s is not a path relative to this file, written with forward slashes", name.Show())
	case !d.exists(full):
		d.fault(name.Mention(), "%s does not exist, or leads outside the workspace", name.Show())
	default:
		return full
	}
	return ""
}

func (d *decoder) exists(full string) bool {
	_, err := d.workspace.List(full)
	if err != nil {
		_, err = d.workspace.Read(full)
	}
	return err == nil
}

// severityNames is indexed by rules.Severity.
var severityNames = []string{"off", "error", "warning", "info", "hint"}

// ParseSeverity reads a severity as settings write it; "off" is 0.
func ParseSeverity(name string) (_ rules.Severity, known bool) {
	i := slices.Index(severityNames, name)
	return rules.Severity(max(i, 0)), i >= 0
}

func (d *decoder) severities(given *syntax.Node) map[string]rules.Severity {
	chosen := map[string]rules.Severity{}
	for _, entry := range given.Entries() {
		if d.registry.Rule(entry.Key) == nil {
			if meant := d.registry.NearestRule(entry.Key); meant != "" {
				d.fault(entry.Heading(), "there is no rule %s; did you mean %q?", syntax.Quote(entry.Key), meant).
					Suggest("Change to "+meant, entry.Dialect().Rename(entry, meant))
			} else {
				d.fault(entry.Heading(), "there is no rule %s; a finding shows its rule's id", syntax.Quote(entry.Key))
			}
		} else if severity, known := ParseSeverity(entry.Text); known {
			chosen[entry.Key] = severity
		} else if entry.Known() {
			d.fault(entry.Mention(), "%s cannot be %s; use one of %s", entry.Key, entry.Show(), strings.Join(severityNames, ", "))
		}
	}
	return chosen
}
