package pulumi

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

// The ways in which a difference is settled on every run.
const (
	updates  = "updates"
	replaces = "replaces"
)

// checkDiffs finds the inputs that the server changes or drops, so that they never match the live object.
func (r *Resource) checkDiffs(pass *rules.Pass) {
	d := differ{r, pass}
	switch {
	case r.is("", "Service"):
		each(r.Inputs, d.checkService, "spec")
	case r.is("", "Secret"):
		d.dropsEmpty(r.Inputs, replaces, "data", "stringData")
		each(r.Inputs, func(metadata *syntax.Node) { d.dropsEmpty(metadata, updates, "labels") }, "metadata")
		each(r.Inputs, func(n *syntax.Node) { d.fillsEmpty(n, "Opaque") }, "type")
		d.checkIgnoredSecret()
	case r.is("rbac.authorization.k8s.io", "Role"), r.is("rbac.authorization.k8s.io", "ClusterRole"):
		d.dropsEmpty(r.Inputs, updates, "rules")
	case r.is("rbac.authorization.k8s.io", "RoleBinding"), r.is("rbac.authorization.k8s.io", "ClusterRoleBinding"):
		each(r.Inputs, func(n *syntax.Node) { d.fillsEmpty(n, "rbac.authorization.k8s.io") }, "roleRef", "apiGroup")
	case r.is("apiextensions.k8s.io", "CustomResourceDefinition"):
		each(r.Inputs, func(names *syntax.Node) { d.dropsEmpty(names, updates, "shortNames") }, "spec", "names")
		eachItem(r.Inputs, func(version *syntax.Node) {
			d.dropsEmpty(version, updates, "deprecated")
			each(version, d.checkSchema, "schema", "openAPIV3Schema")
		}, "spec", "versions")
	case r.podSpecPath() != nil:
		each(r.Inputs, d.checkPod, r.podSpecPath()...)
	}
}

type differ struct {
	*Resource
	pass *rules.Pass
}

// report reports a value that the server treats as the words say.
func (d differ) report(n *syntax.Node, treatment, action, remedy string) *rules.Finding {
	if d.mayIgnoreNode(n) {
		return &rules.Finding{}
	}
	at := n.Heading()
	if n.Extra != nil && n.Extra.Written.Source != nil {
		at = n.Span.FirstLine()
	}
	return d.pass.ReportSpan(perpetualDiff, n, at, "the server %s, so Pulumi %s this %s on every run; %s", treatment, action, d.kind(), remedy)
}

func (d differ) remove(n *syntax.Node, treatment, action string) {
	d.report(n, treatment, action, "remove it").Fix("Remove "+d.pass.Name(n), n.Dialect().Remove(n))
}

func (d differ) dropsEmpty(mapping *syntax.Node, action string, keys ...string) {
	for _, key := range keys {
		if n := mapping.Entry(key); n.False() {
			d.remove(n, "drops "+d.pass.Name(n)+" when it is false", action)
		} else if n.Present() && n.Empty() {
			d.remove(n, "drops "+d.pass.Name(n)+" when it is empty", action)
		}
	}
}

func (d differ) fillsEmpty(n *syntax.Node, value string) {
	if n.Equals("") {
		d.report(n, "turns an empty "+d.pass.Name(n)+" into "+value, replaces, "write that").Fix("Change to "+value, n.Set(value))
	}
}

func (d differ) checkService(spec *syntax.Node) {
	config := spec.Entry("sessionAffinityConfig")
	if affinity, known := spec.Get("sessionAffinity").StrOr("None"); known && affinity != "ClientIP" && config.Present() && !d.Patch {
		name := d.pass.Spell(spec, "sessionAffinity")
		d.report(config, "drops "+d.pass.Name(config)+" unless "+name+" is ClientIP", updates, "remove it, or set "+name).
			Suggest("Remove "+d.pass.Name(config), spec.Dialect().Remove(config))
	}
	eachItem(spec, func(port *syntax.Node) {
		target := port.Entry("targetPort")
		if number, known := target.Int(); known && number == 0 {
			d.remove(target, "replaces a "+d.pass.Name(target)+" of 0 by the port", updates)
		}
	}, "ports")
}

func (d differ) checkPod(pod *syntax.Node) {
	old := pod.Entry("serviceAccount")
	if name, known := pod.Get("serviceAccountName").Str(); known && name != "" && old.Filled() && old.Scalar() && old.Text != name {
		d.remove(old, "overwrites "+d.pass.Name(old)+" with "+d.pass.Spell(pod, "serviceAccountName"), updates)
	}
	for _, list := range []string{"containers", "initContainers"} {
		eachItem(pod, func(container *syntax.Node) {
			each(container, d.checkAmounts, "resources", "limits")
			each(container, d.checkAmounts, "resources", "requests")
		}, list)
	}
}

func (d differ) checkAmounts(amounts *syntax.Node) {
	for _, entry := range amounts.Entries() {
		each(entry, func(n *syntax.Node) {
			// Most amounts are whole, and need no parsing.
			if !n.Scalar() || !strings.ContainsAny(n.Text, ".une") {
				return
			}
			amount, known := expect.Quantity(n)
			if rounded := amount.DeepCopy(); known && !rounded.RoundUp(-3) {
				d.report(n, "rounds "+n.Show()+" up to "+rounded.String(), updates, "write that").Fix("Change to "+rounded.String(), n.Set(rounded.String()))
			}
		})
	}
}

func (d differ) checkSchema(n *syntax.Node) {
	d.dropsEmpty(n, updates, "nullable", "required")
	each(n, func(properties *syntax.Node) {
		for _, property := range properties.Entries() {
			each(property, d.checkSchema)
		}
	}, "properties")
	for _, key := range []string{"items", "additionalProperties", "not"} {
		each(n, d.checkSchema, key)
	}
	for _, key := range []string{"allOf", "anyOf", "oneOf"} {
		eachItem(n, d.checkSchema, key)
	}
}

func (d differ) checkIgnoredSecret() {
	if d.mayIgnore("data") {
		return
	}
	eachItem(d.Options, func(item *syntax.Node) {
		path := d.propertyPath(item)
		if len(path) == 0 || path[0].Key != "stringData" || d.Inputs.Get("stringData").Absent() {
			return
		}
		twin := slices.Clone(path)
		twin[0].Key = "data"
		keys := []string{"data"}
		for _, step := range path[1:] {
			keys = append(keys, step.Key)
		}
		if !d.mayIgnore(keys...) {
			d.pass.ReportSpan(perpetualDiff, item, item.Mention(),
				"the state keeps stringData as data, so ignoring it alone makes Pulumi replace this Secret on every run; ignore %s too", syntax.Quote(twin.String())).
				Fix("Ignore "+twin.String()+" too", item.Dialect().Append(item.Container(), twin.String()))
		}
	}, "ignoreChanges")
}

func isGKECluster(token string) bool {
	return strings.EqualFold(token, "gcp:container:Cluster") || strings.EqualFold(token, "gcp:container/cluster:Cluster")
}

func (r *Resource) checkGKE(pass *rules.Pass) {
	if !isGKECluster(r.Token) {
		return
	}
	path := []string{"privateClusterConfig", "masterGlobalAccessConfig"}
	each(r.Inputs, func(block *syntax.Node) {
		if !block.Get("enabled").False() || r.mayIgnore(append(path, "enabled")...) || !r.version("gcp").within(versionOf(3, 11), versionOf(4, 7)) {
			return
		}
		pass.ReportKey(gkeGlobalAccessDiff, block,
			"before 4.7.0 the gcp provider never reads this block back when it is off, so the cluster is updated on every run; upgrade the provider, or remove the block, since off is the default").
			Fix("Remove "+pass.Name(block), block.Dialect().Remove(block))
	}, path...)
}
