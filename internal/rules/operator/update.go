package operator

import (
	"slices"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

func checkUpdate(p *rules.Pass, root *syntax.Node) {
	const choices = "use up, preview, refresh or destroy"
	spec := root.Get("spec")
	checkDuration(p, spec.Get("ttlAfterCompleted"))
	typ := spec.Get("type")
	switch text, known := typ.Str(); {
	case spec == nil:
		reportAtName(p, updateTypeInvalid, "an Update without spec.type fails; %s", choices)
	case typ.Absent():
		p.ReportKey(updateTypeInvalid, spec, "an Update without a type fails; %s", choices)
	case known && !slices.Contains(updateTypes, text):
		nearest := rules.Nearest(text, updateTypes)
		report(p, updateTypeInvalid, typ, "an Update of type %s fails; %s",
			typ.Show(), didYouMean(nearest, choices)).SuggestValue(typ, nearest)
	}
	owners := root.At("metadata", "ownerReferences")
	mayControl := func(owner *syntax.Node) bool { return !owner.Get("controller").NotTrue() }
	if owners.Complete() && !slices.ContainsFunc(owners.Elements(), mayControl) {
		reportAtName(p, updateNoOwner,
			"the operator cancels an Update that nothing controls; add its Workspace to ownerReferences, with controller: true")
	}
}

var updateTypes = []string{"up", "preview", "refresh", "destroy"}
