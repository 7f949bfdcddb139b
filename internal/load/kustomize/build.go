package kustomize

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/load/substitution"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/structure"
	"pulumi-k8s-lsp/internal/secrecy"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// The limits of one build.
const (
	maxObjects = 20_000
	// maxSteps counts the kustomizations that are applied. A base counts once, since it is built once.
	maxSteps = 10_000
	// maxCopied bounds the values that patches and replacements copy from one field to another.
	maxCopied = 1_000_000
)

// built is what a kustomization has made so far. Once it is a base's, it is shared and never changes.
type built struct {
	resources []*resource
	// configurations are the files that add to the transformers' fields.
	configurations []*syntax.Node
	// unresolved are the names of the vars whose object could not be read.
	unresolved []string
	// files are those whose text takes part.
	files    map[string]bool
	failures []*failure
	unread   []rules.Unread
	// open means that there may be further objects, so that what matches none of these is no mistake.
	open bool
	// incomplete means that a change to the objects could not be read, which may supply what they lack.
	incomplete bool
	// quoted and links are load.Target's.
	quoted []syntax.Location
	links  []load.Link
	// charts are those that it has rendered, which have findings of their own.
	charts []*load.Target
	// installs are those of the charts that kustomize would fetch.
	installs []*rules.Install
	// unpatched are the kinds of the objects that a patch has failed to reach.
	unpatched []string
	// overflowed means that there were too many objects. All are then dropped, here and in every build above.
	overflowed bool
	// hasPatches means that it has some, which may be for a chart that is not rendered in it.
	hasPatches bool
	// broken means that a file is missing or malformed, which its own check reports.
	broken bool
	// layer is the highest Node.Layer so far.
	layer uint16
}

// failure is something that stops kustomize, or that silently does nothing.
type failure struct {
	rule    *rules.Rule
	at      syntax.Span
	message string
	// silent means that kustomize goes on, even if this is an error.
	silent bool
	// isWarning overrides the severity of the rule.
	isWarning bool
	// other explains it, as note says.
	other syntax.Span
	note  string
	// meant is the text that node probably should have.
	node  *syntax.Node
	meant string
}

// builder applies kustomizations.
type builder struct {
	workspace files.Reader
	*built
	// kustomization is the one being applied: a component, while that is.
	*kustomization
	// byID is nil while it is out of date.
	byID map[id]*resource
	// hasLeft holds the kustomizations that name a file outside their folder.
	hasLeft       map[string]bool
	failed        map[failure]bool
	steps, copied int
	// inheritedNamespace is baseKey's.
	inheritedNamespace string
	// hasCustomSchema means that the lists of custom kinds may be merged too.
	hasCustomSchema bool
}

func newBuilder(workspace files.Reader) *builder {
	return &builder{workspace: workspace, built: &built{files: map[string]bool{}}, failed: map[failure]bool{}, hasLeft: map[string]bool{}}
}

func (b *builder) fail(rule *rules.Rule, at syntax.Span, format string, args ...any) *failure {
	added := &failure{rule: rule, at: at, message: fmt.Sprintf(format, args...)}
	b.addFailure(added)
	return added
}

func (b *builder) addFailure(added *failure) {
	if key := (failure{rule: added.rule, at: added.at}); !b.failed[key] {
		b.failed[key] = true
		b.failures = append(b.failures, added)
	}
}

func (f *failure) see(other syntax.Span, note string) { f.other, f.note = other, note }

// suggest names the nearest of some names as what a node should say.
func (f *failure) suggest(node *syntax.Node, names []string) {
	if meant := rules.Nearest(textOf(node), names); meant != "" && meant != textOf(node) {
		f.message += "; did you mean " + syntax.Quote(meant) + "?"
		f.node, f.meant = node, meant
	}
}

// leaveOpen notes something that the kustomization names, but that we cannot read.
func (b *builder) leaveOpen(reason string) {
	b.open = true
	if unread := (rules.Unread{Path: b.file, Reason: reason}); !slices.Contains(b.unread, unread) {
		b.unread = append(b.unread, unread)
	}
}

// baseKey has the namespace that an overlay passes on to a base's charts, or "".
type baseKey struct{ file, namespace string }

var bases files.Memo[baseKey, *built]

// baseAt builds the kustomization in a file, short of the steps that only the outermost one takes.
func baseAt(workspace files.Reader, file string) *built {
	return baseFor(workspace, baseKey{file: file})
}

func baseFor(workspace files.Reader, key baseKey) *built {
	return bases.Get(workspace, key, func(workspace files.Reader, key baseKey) *built {
		b := newBuilder(workspace)
		b.inheritedNamespace = key.namespace
		k := kustomizationAt(workspace, key.file)
		// A component changes objects that come from elsewhere.
		b.open, b.broken = k == nil || k.isComponent(), k == nil
		if k != nil {
			b.apply(k)
		}
		return b.built
	})
}

// apply takes the steps of one kustomization, in kustomize's order.
func (b *builder) apply(k *kustomization) {
	outer := b.kustomization
	b.kustomization = k
	defer func() { b.kustomization = outer }()
	b.files[k.file] = true
	if !k.isSound() {
		b.open, b.incomplete, b.broken = true, true, true
	}
	if file := k.root.At("openapi", "path"); file.Filled() {
		b.hasCustomSchema = true
		b.broken = b.broken || locate(b.workspace, k.folder, file.Text).kind == absent
	}

	for _, item := range k.items("resources", "bases") {
		b.addResource(item)
	}
	for _, item := range k.items("configurations") {
		b.addConfiguration(item)
	}
	b.generate()
	for _, item := range k.items("components") {
		b.addComponent(item)
	}
	b.hasPatches = b.hasPatches || len(k.items("patches", "patchesStrategicMerge", "patchesJson6902", "replacements", "transformers")) > 0
	b.transform()
	b.declareVariables()
}

// isSound reports whether all of a kustomization is understood. If not, what seems to be lacking may be in the rest.
func (k *kustomization) isSound() bool {
	return len(k.problems) == 0 && (k.isDeployer || !k.isEmpty()) && misfit(k.root, kustomizationKind.Type()) == nil
}

// find returns what a node's path leads to. Whatever cannot be read leaves the build open.
// The kustomization's own check reports a path that names nothing.
func (b *builder) find(node *syntax.Node, name string) place {
	found := locate(b.workspace, b.folder, name)
	switch found.kind {
	case absent:
		b.open, b.broken = true, true
	case remote:
		b.leaveOpen("it names " + secrecy.Redact(name) + ", which is remote")
	case outsideWorkspace:
		b.leaveOpen("it names " + name + ", which is outside the workspace")
		b.fail(outsideFolder, node.Mention(), "%s is outside the workspace, so it is not read", syntax.Quote(name))
	case regularFile:
		// A kustomization that does this once usually does it throughout, so one warning is enough.
		if !isWithin(b.folder, found.path) && !b.hasLeft[b.file] {
			b.hasLeft[b.file] = true
			b.fail(outsideFolder, node.Mention(), "%s is outside this folder, so kustomize refuses it unless run with --load-restrictor LoadRestrictionsNone", syntax.Quote(name))
		}
	}
	return found
}

// parse returns the documents of a source as kubectl would type them. If it is broken, they are not to be trusted.
func (b *builder) parse(source *syntax.Source) (roots []*syntax.Node, sound bool) {
	read := yaml.Parse(source, rules.ManifestOptions)
	if hasFault(read.Problems, syntax.Malformed, syntax.LimitExceeded, syntax.Template, syntax.LostSeparator, syntax.PastedSpace) || substitution.IsTemplate(source) {
		b.open, b.broken = true, true
		return nil, false
	}
	return slices.DeleteFunc(read.Roots, (*syntax.Node).Absent), true
}

func (b *builder) parseFile(file string) []*syntax.Node {
	source, err := sourceAt(b.workspace, file)
	if err != nil {
		b.open = true
		return nil
	}
	roots, sound := b.parse(source)
	if sound {
		b.files[file] = true
	}
	return roots
}

// documentsAt returns those of the file that a node names.
func (b *builder) documentsAt(node *syntax.Node) []*syntax.Node {
	switch found := b.find(node, textOf(node)); found.kind {
	case regularFile:
		return b.parseFile(found.path)
	case directory:
		b.fail(buildFailure, node.Mention(), "%s is a folder, but a file is needed here", node.Show())
	}
	return nil
}

// documentsIn returns those that a string holds.
func (b *builder) documentsIn(node *syntax.Node) []*syntax.Node {
	if !node.Filled() || node.Kind != syntax.String {
		return nil
	}
	roots, _ := b.parse(syntax.Embed(node, syntax.InPlace{Written: yaml.DialectOf(node.Text)}))
	return roots
}

func (b *builder) addResource(item *syntax.Node) {
	if strings.Contains(item.Text, "\n") {
		b.fail(buildFailure, item.Mention(), "a resource is the path of a file or a folder, and cannot be written inline")
	}
	switch found := b.find(item, textOf(item)); found.kind {
	case regularFile:
		b.addManifests(found.path, item.Mention())
	case directory:
		k := b.included(item, found.path)
		if k != nil && k.isComponent() {
			b.open = true
			b.fail(buildFailure, item.Mention(), "%s is a Component, so it belongs under components", item.Show())
		} else if k != nil {
			base := baseAt(b.workspace, k.file)
			if len(base.charts) > 0 {
				base = baseFor(b.workspace, baseKey{k.file, b.chartNamespace()})
			}
			b.addBase(base, item.Mention(), nil)
		}
	}
}

func (b *builder) addComponent(item *syntax.Node) {
	switch found := b.find(item, textOf(item)); found.kind {
	case regularFile:
		b.open = true
		b.fail(buildFailure, item.Mention(), "a component is a folder, but %s is a file; list it under resources", item.Show())
	case directory:
		k := b.included(item, found.path)
		if k != nil && !k.isComponent() {
			b.open = true
			b.fail(buildFailure, item.Mention(), "%s is no Component; list it under resources, or give it `kind: Component`", item.Show())
		} else if k != nil {
			b.apply(k)
			return
		}
	}
	b.incomplete = true
}

// included returns the kustomization of a folder that an item names, or nil if it cannot be followed.
func (b *builder) included(item *syntax.Node, folder string) *kustomization {
	k := kustomizationAt(b.workspace, FileIn(b.workspace, folder))
	b.steps++
	switch {
	case k == nil:
		b.broken = true
		if text, err := b.workspace.Read(FileIn(b.workspace, folder)); err == nil && len(yaml.Parse(&syntax.Source{Text: text}, yaml.Options{}).Roots) == 0 {
			b.fail(buildFailure, item.Mention(), "the kustomization of %s is empty, so kustomize stops", item.Show())
		}
	case k.file == b.file || reaches(b.workspace, k.file, b.file):
		b.fail(buildFailure, item.Mention(), "%s leads back to this kustomization, so kustomize stops at the cycle", item.Show())
	case b.steps > maxSteps:
		b.fail(rules.LimitExceeded, b.root.Heading(), "this build takes more than the limit of %d bases and components", maxSteps)
	default:
		return k
	}
	b.open = true
	return nil
}

// addManifests adds the objects of a file.
func (b *builder) addManifests(file string, at syntax.Span) {
	var added []*resource
	documents := b.parseFile(file)
	// An empty file holds the place of one that some tool writes.
	b.open = b.open || len(documents) == 0
	for _, document := range documents {
		objects := rules.Manifests(rules.Manifest, document)
		if len(objects) == 0 && document.Entry("items") == nil && len(document.Items)+len(document.Text) > 0 {
			b.fail(structure.StrayDocument, document.Heading(), "this document has no apiVersion and kind, so kustomize cannot build the folder that lists it")
		}
		for _, object := range objects {
			readAsKustomize(object.Root)
			b.checkKeys(object.Root)
			// An item is detached from its List, so that it behaves like a copy.
			object.Root.Parent = nil
			r := newResource(object.Root)
			if r.includedAt = at; r.id.name == "" && r.id.kind != "" && object.Root.At("metadata", "generateName").Present() {
				b.fail(buildFailure, object.Root.At("metadata", "generateName").Heading(), "kustomize needs every object to have a name; generateName is not enough")
			}
			added = append(added, r)
		}
	}
	b.addAll(added, func(r *resource) syntax.Span {
		if at.Source == nil || slices.ContainsFunc(added, func(other *resource) bool { return other != r && other.id == r.id }) {
			return r.nameNode().Mention()
		}
		return at
	})
}

// checkKeys reports a key that kubectl would turn into a string, but kustomize does not.
func (b *builder) checkKeys(root *syntax.Node) {
	root.Visit(func(n *syntax.Node) {
		// Kustomize rewrites the annotations of an object as strings.
		isAnnotation := n.Parent != nil && n.Parent.Key == "annotations" && n.Parent.Parent.Parent == root
		if n.Is(syntax.ConvertedKey) && !isAnnotation {
			b.fail(buildFailure, n.KeySpan, "kustomize stops at a key that is no string; put %s in quotes", n.KeySpan.Text())
		}
	})
}

// addBase takes in what a base has made: all of its objects, or those that keep, if set, chooses.
func (b *builder) addBase(base *built, at syntax.Span, keep func(*resource) bool) {
	if base.overflowed {
		b.overflowed, b.resources, b.byID = true, nil, nil
	}
	added := make([]*resource, 0, len(base.resources))
	for _, original := range base.resources {
		if keep == nil || keep(original) {
			r := *original
			r.borrowed, r.includedAt = true, at
			added = append(added, &r)
		}
	}
	b.addAll(added, func(r *resource) syntax.Span { return cmp.Or(at, r.nameNode().Mention()) })
	b.open, b.layer = b.open || base.open, max(b.layer, base.layer)
	b.incomplete, b.broken = b.incomplete || base.incomplete, b.broken || base.broken
	b.hasPatches = b.hasPatches || base.hasPatches
	b.unresolved, b.unpatched = union(b.unresolved, base.unresolved), union(b.unpatched, base.unpatched)
	for _, configuration := range base.configurations {
		if !slices.Contains(b.configurations, configuration) {
			b.configurations = append(b.configurations, configuration)
		}
	}
	if keep != nil {
		return
	}
	maps.Copy(b.files, base.files)
	// In a fan of bases these would double at each level, even with no object in it.
	if len(added) > 0 {
		b.quoted, b.links = append(b.quoted, base.quoted...), append(b.links, base.links...)
	}
	for _, chart := range base.charts {
		if !slices.Contains(b.charts, chart) {
			b.charts = append(b.charts, chart)
		}
	}
	for _, install := range base.installs {
		if !slices.Contains(b.installs, install) {
			b.installs = append(b.installs, install)
		}
	}
	for _, failure := range base.failures {
		b.addFailure(failure)
	}
	for _, unread := range base.unread {
		if !slices.Contains(b.unread, unread) {
			b.unread = append(b.unread, unread)
		}
	}
}

// addAll adds objects, but for those whose id is taken. placeOf says where such a one is reported.
func (b *builder) addAll(added []*resource, placeOf func(*resource) syntax.Span) {
	if b.overflowed {
		return
	}
	if len(b.resources)+len(added) > maxObjects {
		b.open, b.overflowed, b.resources, b.byID = true, true, nil, nil
		b.fail(rules.LimitExceeded, placeOf(added[0]), "this takes the build past the limit of %d objects", maxObjects)
		return
	}
	if b.byID == nil {
		b.byID = make(map[id]*resource, len(b.resources)+len(added))
		for _, r := range b.resources {
			b.byID[r.id.effective()] = r
		}
	}
	for _, r := range added {
		if first := b.byID[r.id.effective()]; first != nil && r.id.name != "" {
			b.fail(buildFailure, placeOf(r), "%s is in this build already, and kustomize refuses a second; to change the first, use a patch", r.id).
				see(first.nameNode().Mention(), "the first")
			continue
		}
		b.byID[r.id.effective()] = r
		b.resources = append(b.resources, r)
	}
}

// link notes that some text, which may be nil, is about an object.
func (b *builder) link(from *syntax.Node, to *resource) {
	if from.Present() {
		b.links = append(b.links, load.Link{From: from.Mention().Location(), To: to.nameNode().Mention().Location()})
	}
}

// changed follows an edit that may have given an object another id.
func (b *builder) changed(r *resource) {
	if now := idOf(r.root); now != r.id {
		r.id, b.byID = now, nil
	}
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
