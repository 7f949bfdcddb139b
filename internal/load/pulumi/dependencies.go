package pulumi

import (
	"fmt"
	"slices"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/script"
)

// checkChartDependencies finds a dependency on a chart whose SDK makes its resources only later.
func (r *Resource) checkChartDependencies(pass *rules.Pass) {
	p := r.Program
	var charts, awaited []*Resource
	r.Options.Entry("dependsOn").Visit(func(n *syntax.Node) {
		if f := p.flowOf(n); f != nil {
			for _, read := range f.reads {
				if len(read.path) > 0 || !f.exact {
					awaited = append(awaited, read.resource)
				}
			}
		}
	})
	r.Options.Entry("dependsOn").Visit(func(n *syntax.Node) {
		chart := p.referent(n, nil)
		if chart == nil || chart.Token != oldChartToken || slices.Contains(awaited, chart) || slices.Contains(charts, chart) ||
			!chart.version("kubernetes").within(versionOf(3, 9), endless) {
			return
		}
		charts = append(charts, chart)
		finding := pass.ReportSpan(chartNotAwaited, n, p.outputPlace(n),
			"a v3 Chart makes its resources later, so depending on %s does not wait for them; depend on its %s, or use a v4 Chart", chart.describe(), p.spell("ready"))
		whole := n
		if list := n.Parent; list.Kind == syntax.List && len(list.Items) == 1 && list.Complete() {
			whole = list
		}
		if written := script.OriginOf(whole).Written(); whole.Key == "dependsOn" && p.idioms().ready != "" && written.Holds(placeOf(n)) {
			finding.Suggest("Depend on ready", []syntax.Edit{written.Replace(fmt.Sprintf(p.idioms().ready, placeOf(n).Text()))})
		}
	})
}

// checkDependencies finds what goes wrong when a workload waits for another object.
func (r *Resource) checkDependencies(pass *rules.Pass) {
	if r.podSpecPath() == nil || r.Patch || r.dead || r.Inline {
		return
	}
	p := r.Program
	var seen []*Resource
	visit := func(n *syntax.Node, inSpec bool) {
		f := p.flowOf(n)
		if f == nil {
			return
		}
		for _, read := range f.reads {
			other := read.resource
			if slices.Contains(seen, other) || len(seen) > maxCompared {
				continue
			}
			seen = append(seen, other)
			if other.is("", "Service") {
				r.checkDeadlock(pass, n, other)
			} else if inSpec && (other.is("", "ConfigMap") || other.is("", "Secret")) {
				r.checkReplacement(pass, n, other)
			}
		}
	}
	r.Inputs.Entry("spec").Visit(func(n *syntax.Node) { visit(n, true) })
	for _, rest := range []*syntax.Node{r.Inputs.Entry("metadata"), r.Options.Entry("dependsOn"), r.Options.Entry("parent")} {
		rest.Visit(func(n *syntax.Node) { visit(n, false) })
	}
}

// checkDeadlock reports a workload that waits, through a node, for the Service that selects it.
func (r *Resource) checkDeadlock(pass *rules.Pass, n *syntax.Node, service *Resource) {
	p, spec := r.Program, service.Inputs.Get("spec")
	serviceType, isKnown := spec.Get("type").StrOr("ClusterIP")
	waits := isKnown && serviceType != "ExternalName" && spec.Get("clusterIP").Absent() && !service.Patch &&
		service.Inputs.At("metadata", "annotations", annotationPrefix+"skipAwait").Absent()
	if !waits || !service.selects(r) || len(p.Resources) > maxCompared {
		return
	}
	// From 4.17 on, a Service that has no endpoints at all is ready.
	version := service.version("kubernetes")
	isUnstated := version == newest
	if !isUnstated && !version.within(0, versionOf(4, 17)) || slices.ContainsFunc(p.Resources, func(other *Resource) bool { return other != r && service.selects(other) }) {
		return
	}
	finding := pass.ReportSpan(serviceAwaitDeadlock, n, p.outputPlace(n),
		"this makes the %s wait for %s, which before provider 4.17 waits for these very pods until it times out; upgrade, or write the Service's name out",
		r.kind(), service.describe()).SeeAt(service.TypeSpan.Location(), "the Service is made here")
	if isUnstated {
		finding.As(rules.Hint)
	}
}

// selects reports whether a Service certainly selects a resource's pods.
func (r *Resource) selects(workload *Resource) bool {
	path, selector := workload.podSpecPath(), r.Inputs.At("spec", "selector")
	if path == nil || workload.dead || !selector.Filled() || !selector.Complete() {
		return false
	}
	labels := workload.Inputs.At(path[:len(path)-1]...).At("metadata", "labels")
	return !slices.ContainsFunc(selector.Entries(), func(wanted *syntax.Node) bool {
		label := labels.Entry(wanted.Key)
		return label == nil || !r.Program.same(wanted, label)
	})
}

// checkReplacement reports a workload whose spec reads, through a node, an output of a ConfigMap or Secret with a fixed name.
// Pulumi deletes that before it replaces it, and first all that a spec which is wholly unknown would replace.
func (r *Resource) checkReplacement(pass *rules.Pass, n *syntax.Node, config *Resource) {
	change, matters := config.OnChange("data")
	if !matters || config.providerSetting(change.Unless).maybeOn() && change.Unless != "" || !isSet(config.Inputs.At("metadata", "name")) ||
		config.mayIgnore("data") || r.Options.Entry("ignoreChanges") != nil && r.mayIgnore("spec") {
		return
	}
	if !r.is("apps", "Deployment") && !r.is("apps", "StatefulSet") && !r.is("apps", "DaemonSet") {
		return
	}
	pass.ReportSpan(configReplacesWorkload, n, r.Program.outputPlace(n),
		"%s has a fixed name, so each change of its data deletes this %s and makes it anew; let Pulumi name the %s, which rolls the pods instead",
		config.describe(), r.kind(), config.kind()).SeeAt(placeOf(config.Inputs.At("metadata", "name")).Location(), "the name is fixed here")
}
