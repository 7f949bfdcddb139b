package helm

import (
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/syntax"
)

// View is a template or a values file as an editor asks about it.
type View struct {
	workspace files.Reader
	chart     *chart
	source    *syntax.Source
	// template is nil for a values file.
	template *templateFile
	// install and values are set for the values within an installer's object.
	install Install
	values  *syntax.Node
}

// ViewOfInstall returns the view of one layer of an install's values.
func ViewOfInstall(workspace files.Reader, install Install, values *syntax.Node) *View {
	return &View{workspace: workspace, chart: install.load(workspace), source: values.Span.Source, install: install, values: values}
}

// ViewOf returns nil for any other file.
func ViewOf(workspace files.Reader, file, text string) *View {
	if len(text) > syntax.MaxFileSize {
		return nil
	}
	if IsValuesFile(workspace, file, text) {
		return &View{workspace: workspace, chart: chartAt(workspace, chartOfValues(workspace, file), 0), source: sourceOf(file, text)}
	}
	folder, name := templateOf(workspace, file)
	if folder == "" {
		return nil
	}
	t := templateWith(workspace, folder, name, text)
	return &View{workspace: workspace, chart: chartAt(workspace, folder, 0), source: t.source, template: t}
}

// IsValuesFile reports whether a file configures the chart that it lies in, and is not just a manifest with such a name.
func IsValuesFile(workspace files.Reader, file, text string) bool {
	isManifest := strings.Contains("\n"+text, "\napiVersion:") && strings.Contains("\n"+text, "\nkind:")
	return chartOfValues(workspace, file) != "" && (!isManifest || path.Base(file) == defaultsFile)
}

// templateWith returns a template with a text that may be newer than the workspace's.
func templateWith(workspace files.Reader, chart, name, text string) *templateFile {
	if known := templateAt(workspace, chart, name); known.source.Text == text {
		return known
	}
	return newTemplateFile(name, sourceOf(path.Join(chart, name), text))
}

// IsValues reports whether the file holds values.
func (v *View) IsValues() bool { return v.template == nil }

// NameKind says what a Name stands for.
type NameKind uint8

// The kinds of name.
const (
	ValueName NameKind = iota
	BuiltInName
	TemplateName
	FunctionName
)

// Name is something that a chart's text can mention.
type Name struct {
	Kind NameKind
	// Steps lead to a value or a built-in from the chart's root. A template or function has one.
	Steps []string
	// Default is a value's entry in the defaults, or nil.
	Default *syntax.Node
	// Doc is the comment above a value or a named template, or what a built-in holds.
	Doc string
}

// NameAt returns the name under the cursor and its place, or nil.
func (v *View) NameAt(offset int) (*Name, syntax.Location) {
	if v.IsValues() {
		return v.keyAt(offset)
	}
	found := v.template.outline()
	if v.template.failure != nil {
		_, end := wordAround(v.source.Text, offset)
		found = outlineOfStart(v.source.Path, v.source.Text[:end])
	}
	covers := func(at syntax.Span) bool { return at.Source != nil && at.Start <= offset && offset <= at.End }
	for _, use := range found.paths {
		if i := slices.IndexFunc(use.places, covers); i >= 0 {
			return v.fieldNamed(v.chart.instance().allDefaults(), use.steps[:i+1]), use.places[i].Location()
		}
	}
	for _, use := range slices.Concat(found.includes, found.defines) {
		if covers(use.at) {
			return v.templateNamed(use.name), use.at.Location()
		}
	}
	for _, use := range found.functions {
		if covers(use.at) {
			return &Name{Kind: FunctionName, Steps: []string{use.name}, Doc: functionDocs[use.name]}, use.at.Location()
		}
	}
	return nil, syntax.Location{}
}

func (v *View) keyAt(offset int) (name *Name, at syntax.Location) {
	root := v.values
	if root == nil {
		root = parseDocument(v.source).root
	}
	root.Visit(func(n *syntax.Node) {
		if key := n.KeySpan; key.Source != nil && key.Start <= offset && offset <= key.End {
			name, at = v.fieldNamed(v.chart.instance().allDefaults(), v.stepsTo(n)), key.Location()
		}
	})
	return name, at
}

// stepsTo returns the steps from the chart's root to a node of a values file.
func (v *View) stepsTo(node *syntax.Node) []string {
	switch {
	case node.Parent == nil || node == v.values:
		return []string{"Values"}
	case node.Parent.Kind == syntax.List:
		return append(v.stepsTo(node.Parent), anyItem)
	}
	return append(v.stepsTo(node.Parent), node.Key)
}

// fieldNamed returns nil for a field that is neither a value nor a built-in.
func (v *View) fieldNamed(defaults *syntax.Node, steps []string) *Name {
	if doc, isBuiltIn := builtInDocs[strings.Join(steps, ".")]; isBuiltIn {
		return &Name{Kind: BuiltInName, Steps: steps, Doc: doc}
	}
	if steps[0] != "Values" {
		return nil
	}
	name := &Name{Kind: ValueName, Steps: steps}
	if found := nodesAt(defaults, steps[1:]); len(found) > 0 {
		name.Default, name.Doc = found[0], commentAbove(found[0].KeySpan)
	}
	return name
}

// nodesAt returns the values that some steps lead to.
func nodesAt(values *syntax.Node, steps []string) (found []*syntax.Node) {
	switch {
	case values == nil:
		return nil
	case len(steps) == 0:
		return []*syntax.Node{values}
	case steps[0] != anyItem:
		return nodesAt(values.Entry(steps[0]), steps[1:])
	}
	for _, item := range values.Items {
		found = append(found, nodesAt(item, steps[1:])...)
	}
	return found
}

// eachTemplate visits those of a chart and its subcharts, with the steps from the chart's values to theirs.
func (in *instance) eachTemplate(scope []string, visit func(t *templateFile, scope []string)) {
	for _, t := range in.templates {
		visit(t, scope)
	}
	for _, child := range in.children {
		if child.isLibrary() {
			child.eachTemplate(scope, visit)
		} else {
			child.eachTemplate(append(slices.Clip(scope), child.alias), visit)
		}
	}
}

// definedTemplates returns where each name is defined, the definition that wins first.
func (v *View) definedTemplates() map[string][]syntax.Span {
	defined := map[string][]syntax.Span{}
	v.chart.instance().eachTemplate(nil, func(t *templateFile, _ []string) {
		outlined := t.outline()
		if t.failure != nil {
			outlined = &outline{defines: definesIn(t.source)}
		}
		for _, use := range outlined.defines {
			defined[use.name] = append(defined[use.name], use.at)
		}
	})
	return defined
}

func (v *View) templateNamed(name string) *Name {
	return templateName(name, v.definedTemplates()[name])
}

func templateName(name string, defined []syntax.Span) *Name {
	found := &Name{Kind: TemplateName, Steps: []string{name}}
	if len(defined) > 0 {
		found.Doc = commentBefore(defined[0])
	}
	return found
}

// Definitions returns where a value is set, or a template defined.
func (v *View) Definitions(name *Name) []syntax.Location {
	var found []syntax.Span
	switch {
	case name.Kind == TemplateName:
		found = v.definedTemplates()[name.Steps[0]]
	case name.Kind == ValueName:
		for _, node := range nodesAt(v.chart.instance().allDefaults(), name.Steps[1:]) {
			found = append(found, node.Heading())
		}
	case name.Kind == BuiltInName && len(name.Steps) == 2 && name.Steps[0] == "Chart":
		for _, entry := range v.chart.metadata.Entries() {
			if strings.EqualFold(entry.Key, name.Steps[1]) {
				found = append(found, entry.KeySpan)
			}
		}
	}
	return openable(found)
}

// Uses returns where templates mention a name, and where the chart's other values files set a value.
func (v *View) Uses(name *Name) []syntax.Location {
	var found []syntax.Span
	v.chart.instance().eachTemplate(nil, func(t *templateFile, scope []string) {
		if name.Kind == ValueName || name.Kind == BuiltInName {
			found = append(found, t.outline().placesOf(name.Steps, scope)...)
		}
		for _, use := range t.outline().includes {
			if name.Kind == TemplateName && use.name == name.Steps[0] {
				found = append(found, use.at)
			}
		}
	})
	for _, file := range valuesFilesOf(v.workspace, v.chart.folder) {
		if name.Kind == ValueName && file != path.Join(v.chart.folder, defaultsFile) {
			for _, node := range nodesAt(documentAt(v.workspace, file).root, name.Steps[1:]) {
				found = append(found, node.Heading())
			}
		}
	}
	return openable(found)
}

// placesOf returns where the last of some steps is written. Scope leads to the values of the outline's chart.
func (o *outline) placesOf(steps, scope []string) (found []syntax.Span) {
	if len(steps) > 1 && steps[0] == "Values" && steps[1] != "global" {
		if len(steps) <= len(scope)+1 || !slices.Equal(steps[1:len(scope)+1], scope) {
			return nil
		}
		steps = append([]string{"Values"}, steps[len(scope)+1:]...)
	}
	for _, use := range o.paths {
		if use.startsWith(steps) {
			found = append(found, use.places[len(steps)-1])
		}
	}
	return found
}

func (use pathUse) startsWith(steps []string) bool {
	return len(use.steps) >= len(steps) && slices.EqualFunc(use.steps[:len(steps)], steps, func(own, step string) bool { return own == step || own == anyItem })
}

// openable leaves out the places that no editor can go to.
func openable(places []syntax.Span) (found []syntax.Location) {
	for _, at := range places {
		if at.Source != nil && !IsArchived(at.Source.Path) {
			found = append(found, at.Location())
		}
	}
	return found
}
