package operator

import (
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/placeholder"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// MayConfigureHosts reports whether a file may be values that set SSH_KNOWN_HOSTS.
// It leaves out CI pipelines, in which a variable of this name rightly holds the keys.
func MayConfigureHosts(source *syntax.Source) bool {
	return strings.Contains(source.Text, knownHostsVariable) &&
		(strings.Contains(source.Text, "extraEnv") || strings.Contains(path.Base(source.Path), "values"))
}

// CheckValuesFile checks the root of any chart's values file for the operator's
// known-hosts mistakes. It is for whichever reader claims the file.
func CheckValuesFile(p *rules.Pass, root *syntax.Node) {
	if !MayConfigureHosts(p.Source) {
		return
	}
	x := p.Index()
	if x == nil {
		return
	}
	root = root.Clone()
	placeholder.Forget(root)
	pointers := x.ValuesFor(chartName, p.Source.Path)
	// Another file of the same Application may hold the mounts.
	layered := slices.ContainsFunc(pointers, func(m index.Mention) bool { return len(m.From.References) > 1 })
	v := values{pass: p, dependencies: dependencyKeys(p), layered: layered}
	v.check(root, len(pointers) > 0)
}

// dependencyKeys returns the keys under which the chart beside a values file configures the operator.
func dependencyKeys(p *rules.Pass) []string {
	var keys []string
	chart := &syntax.Source{Path: path.Join(path.Dir(p.Source.Path), "Chart.yaml")}
	chart.Text, _ = p.Files.Read(chart.Path)
	for _, root := range yaml.Parse(chart, yaml.Options{}).Roots {
		for _, dependency := range root.Get("dependencies").Elements() {
			if alias, _ := dependency.Get("alias").Str(); alias != "" && dependency.Get("name").Equals(chartName) {
				keys = append(keys, alias)
			}
		}
	}
	return keys
}

// checkInlineValues checks the values within a HelmRelease or an Application.
func checkInlineValues(p *rules.Pass) {
	switch o := p.Object; {
	case o.Kind == "HelmRelease" && strings.HasPrefix(o.APIVersion, "helm.toolkit.fluxcd.io/"):
		spec := o.Root.Get("spec")
		v := values{pass: p, layered: o.Origin == rules.Patch || !isUnset(spec.Get("valuesFrom"))}
		own, _ := o.Root.At("metadata", "namespace").Str()
		v.namespace, _ = spec.Get("targetNamespace").StrOr(own)
		v.check(spec.Get("values"), namesOperator(spec.At("chart", "spec", "chart")) || namesOperator(spec.At("chartRef", "name")))
	case o.Kind == "Application" && strings.HasPrefix(o.APIVersion, "argoproj.io/"):
		spec := o.Root.Get("spec")
		index.ChartSources(spec, func(source *syntax.Node, chart string) {
			helm := source.Get("helm")
			v := values{pass: p, layered: o.Origin == rules.Patch || !allUnset(helm, "valueFiles", "parameters")}
			v.namespace, _ = spec.At("destination", "namespace").Str()
			v.check(inlineValues(helm), chart == chartName)
		})
	}
}

// inlineValues returns an Application's values, which are a mapping or else a string of YAML.
func inlineValues(helm *syntax.Node) *syntax.Node {
	if object := helm.Get("valuesObject"); !object.Absent() {
		return object
	}
	if text, _ := helm.Get("values").Str(); strings.Contains(text, knownHostsVariable) {
		if roots := yaml.Parse(syntax.Embed(helm.Get("values"), yaml.DialectOf(text)), yaml.Options{}).Roots; len(roots) == 1 {
			return roots[0]
		}
	}
	return nil
}

// values checks the values of a chart, and of the charts that it depends on.
type values struct {
	pass      *rules.Pass
	namespace string
	// dependencies are the other names that the operator's chart goes by.
	dependencies []string
	// layered means that further values are merged with these.
	layered bool
}

func (v *values) check(root *syntax.Node, isOperator bool) {
	for _, entry := range root.Entries() {
		switch {
		case entry.Key == "extraEnv" && entry.Kind == syntax.List && (isOperator || looksLikeOperator(root)):
			v.checkOperator(root, entry)
		case strings.HasPrefix(entry.Key, "extraEnv") || entry.Key == "env" || entry.Key == "envVars":
			v.checkOther(entry)
		case entry.Kind == syntax.Mapping:
			v.check(entry, entry.Key == chartName || slices.Contains(v.dependencies, entry.Key))
		}
	}
}

func looksLikeOperator(root *syntax.Node) bool {
	return namesOperator(root.At("image", "repository")) || root.Get("rbac").Entry("createClusterAggregationRoles") != nil ||
		root.Get("controller").Entry("advertisedAddress") != nil || root.Get("flux").Entry("maxUntarSizeBytes") != nil
}

func (v *values) checkOperator(root, list *syntax.Node) {
	var env environment
	env.addLists(containerEnv, list, nil)
	files := filesystem{
		mounts: root.Get("extraVolumeMounts"), volumes: root.Get("extraVolumes"),
		prepared: v.layered || !allUnset(root, "initContainers", "extraSidecars"), strict: !v.layered,
	}
	if v.layered && files.mounts == nil {
		files.mounts = &syntax.Node{}
	}
	checkController(v.pass, v.namespace, env, files)
}

// checkOther knows nothing of the chart, but few programs would want key text in this variable.
func (v *values) checkOther(list *syntax.Node) {
	var env environment
	env.addLists(containerEnv, list, nil)
	if entry := list.Entry(knownHostsVariable); entry != nil {
		env.add(&variable{name: knownHostsVariable, entry: entry, value: entry})
	}
	if env.last(knownHostsVariable) == nil {
		return
	}
	if c := (checker{v.pass, v.pass.Index(), v.namespace}); c.index != nil {
		c.checkUnreadKeys(&env)
	}
}
