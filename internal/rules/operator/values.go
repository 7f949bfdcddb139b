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
// known-hosts mistakes. It is for whichever loader handles the file.
func CheckValuesFile(p *rules.Pass, root *syntax.Node) {
	if !MayConfigureHosts(p.Source) {
		return
	}
	root = root.Clone()
	placeholder.Forget(root)
	x := p.Index()
	if x == nil {
		// Only the first pass can declare, and it cannot tell yet whose values these are.
		if env := extraEnvOf(root); len(env.knownHosts()) > 0 {
			declareController(p, root.Entry("extraEnv").Heading(), controllerClient(env, filesystem{}))
		}
		(&values{pass: p, dependencies: dependencyKeys(p), layered: true}).check(root, false)
		return
	}
	pointers := x.ValuesFor(chartName, p.Source.Path)
	// Another file of the same Application may hold the mounts.
	layered := slices.ContainsFunc(pointers, func(m index.Mention) bool { return len(m.From.References) > 1 })
	v := values{pass: p, dependencies: dependencyKeys(p), layered: layered}
	v.check(root, len(pointers) > 0)
}

// CheckInstall checks an install from a program or a kustomization, given its layers as one.
func CheckInstall(p *rules.Pass, install *rules.Install, merged *syntax.Node) {
	placeholder.Forget(merged)
	v := values{pass: p, at: install.At, layered: !install.HasAllValues(), isCopy: true}
	v.namespace, _ = install.Namespace.Str()
	v.check(merged, IsChart(install.Remote))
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
		v.at = o.Heading()
		// A patch need not repeat the chart's name.
		v.check(spec.Get("values"), namesOperator(spec.At("chart", "spec", "chart")) || namesOperator(spec.At("chartRef", "name")) ||
			o.Origin == rules.Patch && namesOperator(o.Root.At("metadata", "name")))
	case o.Kind == "Application" && strings.HasPrefix(o.APIVersion, "argoproj.io/"):
		spec := o.Root.Get("spec")
		index.ChartSources(spec, func(source *syntax.Node, chart string) {
			helm := source.Get("helm")
			v := values{pass: p, layered: o.Origin == rules.Patch || !allUnset(helm, "valueFiles", "parameters")}
			v.namespace, _ = spec.At("destination", "namespace").Str()
			v.at = o.Heading()
			v.check(inlineValues(helm), chart == chartName)
		})
	}
}

// inlineValues returns an Application's values, which are a mapping or else a string of YAML.
func inlineValues(helm *syntax.Node) *syntax.Node {
	if object := helm.Get("valuesObject"); !object.Absent() {
		return object
	}
	if text, _ := helm.Get("values").Str(); strings.Contains(text, "extra") || strings.Contains(text, knownHostsVariable) {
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
	// at is where the chart is installed, if that is known.
	at syntax.Span
	// isCopy means that the values are not as they are written, so that nothing can be added to them.
	isCopy bool
}

func (v *values) check(root *syntax.Node, isOperator bool) {
	if isOperator {
		checkChartValues(v.pass, root)
	}
	isOperator = isOperator || root.Entry("extraEnv") != nil && looksLikeOperator(root)
	if isOperator {
		v.checkOperator(root)
	}
	for _, entry := range root.Entries() {
		switch {
		case entry.Key == "extraEnv" && entry.Kind == syntax.List && isOperator:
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

func extraEnvOf(root *syntax.Node) (env environment) {
	env.addLists(containerEnv, root.Get("extraEnv"), nil)
	return env
}

func (v *values) checkOperator(root *syntax.Node) {
	env := extraEnvOf(root)
	files := filesystem{
		mounts: root.Get("extraVolumeMounts"), volumes: root.Get("extraVolumes"),
		prepared: v.layered || !allUnset(root, "initContainers", "extraSidecars"), strict: !v.layered,
	}
	if v.layered && files.mounts == nil {
		files.mounts = &syntax.Node{}
	}
	client := controllerClient(env, files)
	declareController(v.pass, v.placeOf(root), client)
	finding := checkController(v.pass, v.namespace, client)
	attempt := env.last(knownHostsVariable)
	if finding != nil && finding.Rule == knownHostsContent && attempt != nil && !v.isCopy && !v.layered {
		c := checker{v.pass, v.pass.Index(), v.namespace}
		finding.Suggest("Mount a known_hosts file in the controller", c.mountControllerHosts(root, attempt))
	}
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

func (v *values) placeOf(root *syntax.Node) syntax.Span {
	if v.at.Source == nil && root != nil {
		return root.Heading()
	}
	return v.at
}
