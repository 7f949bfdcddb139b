package operator

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

var (
	// gitFields select git as a Stack's source, even without projectRepo.
	gitFields        = []string{"branch", "commit", "repoDir", "shallow", "gitAuth", "gitAuthSecret"}
	stackSources     = []string{"projectRepo", "fluxSource", "programRef"}
	workspaceSources = []string{"git", "flux", "local", "projectInfo"}
	fluxKinds        = []string{"GitRepository", "OCIRepository", "Bucket"}
)

// hasNoSource reports whether there is certainly no source, and so no container fetch.
func (w *workspace) hasNoSource() bool {
	return allUnset(w.stack, gitFields...) && allUnset(w.stack, stackSources...) && allUnset(w.spec, workspaceSources...)
}

// hasSource reports whether there certainly is one.
func (w *workspace) hasSource() bool {
	return len(setAmong(w.stack, stackSources...))+len(setAmong(w.spec, workspaceSources...)) > 0
}

// program returns programRef if it is certainly the source that counts, else nil.
func (w *workspace) program() *syntax.Node {
	if ref := w.stack.Get("programRef"); isSet(ref) && allUnset(w.stack, "projectRepo", "fluxSource") {
		return ref
	}
	return nil
}

func (w *workspace) checkStackSource() {
	sources := setAmong(w.stack, stackSources...)
	for _, loser := range sources[min(1, len(sources)):] {
		outcome := "is ignored"
		if w.release == v1 {
			outcome = "stalls the Stack"
		}
		w.pass.ReportKey(sourceConflict, loser, "%s %s, because %s is set too; keep one source",
			w.pass.Name(loser), outcome, w.pass.Name(sources[0])).
			See(sources[0], "the source that wins").Suggest("Remove "+w.pass.Name(loser), loser.Remove())
	}
	w.checkFluxSource(w.stack.At("fluxSource", "sourceRef"))
	w.checkProject()
}

func (w *workspace) checkFluxSource(ref *syntax.Node) {
	apiVersion, kind := ref.Get("apiVersion"), ref.Get("kind")
	text, known := apiVersion.Str()
	group, version, _ := strings.Cut(text, "/")
	if known && (group == "" || version == "" || strings.Contains(version, "/")) {
		finding := report(w.pass, fluxSourceRef, apiVersion,
			"apiVersion %s is not group/version, so the source is never found; write it like %q",
			apiVersion.Show(), "source.toolkit.fluxcd.io/v1")
		finding.SuggestValue(apiVersion, "source.toolkit.fluxcd.io/v1")
	} else if name, known := kind.Str(); known && group == "source.toolkit.fluxcd.io" && !slices.Contains(fluxKinds, name) {
		nearest := rules.Nearest(name, fluxKinds)
		finding := report(w.pass, fluxSourceRef, kind, "the operator cannot read a Flux source of kind %s; %s",
			kind.Show(), didYouMean(nearest, "use GitRepository, OCIRepository or Bucket"))
		finding.SuggestValue(kind, nearest)
	}
}

func (w *workspace) checkWorkspaceSource() {
	if w.hasNoSource() && w.hasStockImage() && w.addsNoInitContainer() && isUnset(w.pulumi.Get("volumeMounts")) {
		choices := "git, flux, local or projectInfo"
		if w.isStack {
			choices = "projectRepo, fluxSource or programRef"
		}
		reportAtName(w.pass, sourceMissing, "this %s has no source, so Pulumi finds no project to run; add %s", w.pass.Object.Kind, choices)
	}
	var first *syntax.Node
	kind := ""
	if own := setAmong(w.stack, stackSources...); len(own) > 0 {
		// A Program is served to the workspace in the way of a Flux source.
		first, kind = own[0], "flux"
		if first.Key == "projectRepo" {
			kind = "git"
		} else if !isUnset(w.stack.Get("projectRepo")) {
			return
		}
	}
	for _, source := range w.spec.Entries() {
		switch {
		case !isSet(source) || !slices.Contains(workspaceSources, source.Key) || source.Key == kind:
		case first == nil:
			first = source
		default:
			w.pass.ReportKey(workspaceSourceConflict, source,
				"%s is a second source beside %s; each adds a container named fetch, so no workspace pod is created",
				w.pass.Name(source), w.pass.Name(first)).See(first, "the first source").
				Suggest("Remove "+w.pass.Name(source), source.Remove())
		}
	}
}
