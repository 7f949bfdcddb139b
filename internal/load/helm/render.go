package helm

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"text/template/parse"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/load/helm/gotemplate"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// Install is a chart with all that a release gives it.
type Install struct {
	// Chart is its folder or archive, or only a name for it if Packed holds the archive's bytes.
	Chart, Packed string
	// IsDeployed means that this is what a cluster gets: nobody sets further values, and the cluster may serve any CRD.
	IsDeployed bool
	// SkipsSchema leaves the values unchecked against the chart's schema.
	SkipsSchema bool
	// Release and Namespace default to those of helm template.
	Release, Namespace string
	// Values are laid over the chart's own, a later one winning. Any may be nil.
	Values []*syntax.Node
	// APIVersions are served beyond those of the Kubernetes release.
	APIVersions []string
	// Defaults, if set, stands in for the chart's values.yaml.
	Defaults *syntax.Node
	// Printed, if set, is told of what each action prints.
	Printed func(action syntax.Span, text string)
	// isVaried means that the chart will be rendered again, with other values.
	isVaried bool
}

// load returns the chart, which is broken if its archive cannot be unpacked.
func (i Install) load(workspace files.Reader) *chart {
	switch {
	case i.Packed != "":
		return fetchedArchives.Get(workspace, i.Packed, unpackFetched).orBroken()
	case strings.HasSuffix(i.Chart, ".tgz"):
		return archiveAt(workspace, i.Chart).orBroken()
	}
	return chartAt(workspace, i.Chart, 0)
}

// Unloadable says why the chart cannot be rendered with any values, or is "".
func (i Install) Unloadable(workspace files.Reader) string {
	switch c := i.load(workspace); {
	case c.broken && len(c.unread) > 0:
		return c.unread[0].Reason
	case c.broken:
		return "its Chart.yaml or values.yaml is broken"
	}
	return ""
}

// defaultRelease is the name that helm template gives a release.
const defaultRelease = "release-name"

// ValuesAt returns the values in a file, which must not be changed, and whether it is sound.
func ValuesAt(workspace files.Reader, file string) (*syntax.Node, bool) {
	read := documentAt(workspace, file)
	return read.root, !read.broken
}

// FilesOf returns the files in which some values are written.
func FilesOf(layers []*syntax.Node) (paths []string) {
	for _, layer := range layers {
		layer.Visit(func(n *syntax.Node) {
			for _, source := range [...]*syntax.Source{n.Span.Source, n.KeySpan.Source} {
				if source != nil && !slices.Contains(paths, source.Path) {
					paths = append(paths, source.Path)
				}
			}
		})
	}
	return paths
}

// release is one rendering of a chart.
type release struct {
	Install
	workspace files.Reader
	catalog   *schema.Catalog
	evaluator gotemplate.Evaluator
	target    *load.Target
	root      *instance
	values    *syntax.Node
	// given are the files in which the install's values are written.
	given []string
	// pending are the templates to run.
	pending  []pendingTemplate
	problems []problem
	// printedBy says how some of the objects' values and keys came to be there, by where they stand.
	printedBy map[syntax.Location]printing
	// outputs holds what each file gave, by its full name. Varied is the release that this one is a variation of, or nil.
	outputs map[string]fileOutput
	varied  *release
}

type fileOutput struct {
	gotemplate.Output
	name    string
	objects []*rules.Object
}

type pendingTemplate struct {
	*templateFile
	// fullName and basePath are .Template's.
	fullName, basePath string
	context            gotemplate.Value
}

// Render returns what Helm makes of an install.
func Render(workspace files.Reader, catalog *schema.Catalog, install Install) *load.Target {
	return render(workspace, catalog, install, nil).target
}

// render leaves the objects that it shares with the varied release, which may be nil, to that one's checks.
func render(workspace files.Reader, catalog *schema.Catalog, install Install, varied *release) *release {
	r := &release{
		Install: install, workspace: workspace, catalog: catalog, varied: varied,
		target: &load.Target{Path: install.Chart}, printedBy: map[syntax.Location]printing{}, outputs: map[string]fileOutput{},
	}
	r.target.Check = r.check
	c := install.load(workspace)
	if install.Defaults != nil {
		own := *c
		own.defaults, own.broken = install.Defaults, c.metadata == nil
		c = &own
	}
	var tooLarge bool
	if r.root, r.values, tooLarge = configure(c, install.Values); tooLarge {
		r.report(rules.LimitExceeded, c.metadata.Heading(), "this chart has more than the limit of %d subcharts", maxInstances)
	}
	r.evaluator = gotemplate.Evaluator{Definitions: gotemplate.Parsed{}, Printed: install.Printed, IsVaried: install.isVaried}
	r.target.Failed = len(metadataProblems(c.metadata)) > 0
	values := gotemplate.ValueOf(r.values)
	context := r.prepare(r.root, values, r.root.alias, true)
	sound := context != nil && !tooLarge
	r.given = FilesOf(install.Values)
	r.target.Files = append(r.target.Files, r.given...)
	slices.Sort(r.target.Files)
	r.target.Files = slices.Compact(r.target.Files)
	if sound {
		r.evaluator.Share(values, context)
		r.run()
	}
	r.target.Failed = r.target.Failed || !sound || r.evaluator.Refusal != ""
	r.target.Refusal, r.target.RefusalIsCertain = r.evaluator.Refusal, r.evaluator.RefusalIsCertain
	return r
}

// prepare queues the templates of a chart and its subcharts, and returns its context, or nil if any is broken.
func (r *release) prepare(in *instance, values gotemplate.Value, fullPath string, isRoot bool) map[string]any {
	r.noteFiles(in, values)
	subcharts := map[string]any{}
	context := r.evaluator.NewMapping(map[string]gotemplate.Value{
		"Values": values, "Chart": chartObject(in, isRoot), "Subcharts": {Data: subcharts},
		"Files": {Data: filesOf(r.workspace, in.chart)}, "Capabilities": {Data: capabilities{r.catalog, r.APIVersions, r.IsDeployed}},
		"Release": {Data: map[string]any{
			"Name": cmp.Or(r.Release, defaultRelease), "Namespace": cmp.Or(r.Namespace, "default"),
			"IsInstall": true, "IsUpgrade": false, "Revision": 1, "Service": "Helm",
		}},
	})
	sound := !in.broken
	for _, child := range in.children {
		data, _ := values.Data.(map[string]any)
		node := values.Nodes[0].Entry(child.alias)
		if _, isMapping := data[child.alias].(map[string]any); !isMapping {
			if node.Present() {
				r.report(RenderFailure, node.Mention(), "these are the values of the subchart %s, so they must be a mapping", child.alias)
			}
			continue
		}
		own := r.prepare(child, gotemplate.Value{Data: data[child.alias], Nodes: []*syntax.Node{node}}, fullPath+"/charts/"+child.alias, false)
		subcharts[child.alias], sound = own, sound && own != nil
	}
	for _, t := range in.templates {
		if !in.isLibrary() || strings.HasPrefix(path.Base(t.name), "_") {
			r.pending = append(r.pending, pendingTemplate{t, fullPath + "/" + t.name, fullPath + "/templates", gotemplate.Value{Data: context}})
		}
	}
	if !sound {
		return nil
	}
	return context
}

// noteFiles records which of a chart's files take part, and what of it cannot be read.
func (r *release) noteFiles(in *instance, values gotemplate.Value) {
	if in.archived != nil {
		return
	}
	metadata := path.Join(in.folder, chartFile)
	r.target.Files = append(r.target.Files, metadata, path.Join(in.folder, defaultsFile))
	for _, t := range in.templates {
		r.target.Files = append(r.target.Files, t.source.Path)
	}
	r.target.Unread = append(r.target.Unread, in.unread...)
	r.evaluator.MayLackDefinitions = r.evaluator.MayLackDefinitions || len(in.unread) > 0
	for _, requirement := range in.absentRequirements(values.Nodes[0], r.values.Get("tags")) {
		name := textOf(requirement.Get("name"))
		r.evaluator.MayLackDefinitions = true
		r.target.Unread = append(r.target.Unread, rules.Unread{Path: metadata, Reason: "its dependency " + syntax.Quote(name) + " is not in the workspace"})
	}
}

// run evaluates every template, in Helm's order: where two define one name, that of the outer chart wins.
func (r *release) run() {
	slices.SortFunc(r.pending, func(a, b pendingTemplate) int {
		return cmp.Or(strings.Count(b.fullName, "/")-strings.Count(a.fullName, "/"), strings.Compare(b.fullName, a.fullName))
	})
	definitions := r.evaluator.Definitions
	for _, t := range r.pending {
		// The file's own check reports why.
		if t.failure != nil {
			r.target.Failed, r.evaluator.MayLackDefinitions = true, true
		}
		for name, definition := range t.definitions {
			if name = cmp.Or(name, t.fullName); definitions[name] == nil || !parse.IsEmptyTree(definition.Tree.Root) {
				definitions[name] = definition
			}
		}
	}
	var outputs []fileOutput
	changes := r.changes()
	for _, t := range r.pending {
		if strings.HasPrefix(path.Base(t.name), "_") || t.definitions[""] == nil || r.evaluator.IsSpent() {
			continue
		}
		output, failure := r.evaluate(t, changes)
		switch printed := (fileOutput{Output: output, name: t.fullName}); {
		case failure != nil:
			r.reportFailure(failure)
		case strings.HasSuffix(t.name, "NOTES.txt"):
			r.outputs[t.fullName] = printed
		default:
			outputs = append(outputs, printed)
		}
	}
	for _, output := range slices.Backward(outputs) {
		// Values that the chart itself refuses may give anything.
		output.Incomplete = output.Incomplete || r.evaluator.Failed
		before := len(r.target.Objects)
		if !r.reuse(output) {
			r.addObjects(output.Output)
		}
		output.objects = r.target.Objects[before:]
		r.outputs[output.name] = output
	}
}

// changes compares the values with the varied release's. It is nil if there is none, or more differs than the values.
func (r *release) changes() gotemplate.Changes {
	varied := r.varied
	if varied == nil || len(varied.outputs) == 0 || varied.evaluator.Failed || varied.evaluator.MayLackDefinitions != r.evaluator.MayLackDefinitions {
		return nil
	}
	if !slices.EqualFunc(varied.pending, r.pending, func(a, b pendingTemplate) bool { return a.fullName == b.fullName }) {
		return nil
	}
	return varied.evaluator.ChangesTo(varied.values, r.values)
}

// evaluate runs a file, unless it reads nothing that differs from the varied release.
func (r *release) evaluate(t pendingTemplate, changes gotemplate.Changes) (gotemplate.Output, *gotemplate.Failure) {
	if changes != nil {
		if earlier := r.varied.outputs[t.fullName].Output; r.evaluator.WouldRepeat(earlier, changes) {
			return earlier, nil
		}
	}
	context, _ := t.context.Data.(map[string]any)
	context["Template"] = map[string]any{"Name": t.fullName, "BasePath": t.basePath}
	return r.evaluator.Run(t.definitions[""], t.context)
}

// reuse adds the varied release's objects for a file, if that has printed the same from the same places.
func (r *release) reuse(output fileOutput) bool {
	if r.varied == nil || r.varied.evaluator.Failed || len(r.varied.problems) > 0 {
		return false
	}
	earlier := r.varied.outputs[output.name]
	isSame := func(a, b gotemplate.Piece) bool { return a.At == b.At && a.End == b.End }
	if earlier.String != output.String || earlier.Incomplete != output.Incomplete || !slices.EqualFunc(earlier.Pieces, output.Pieces, isSame) {
		return false
	}
	for _, object := range earlier.objects {
		shared := *object
		shared.Unchanged = true
		r.target.Objects = append(r.target.Objects, &shared)
	}
	return true
}
