package pulumi

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/script"
)

// maxParents bounds a chain of parents, which a YAML program can make circular.
const maxParents = 32

// provider returns a resource's explicit provider, or nil for the default one, and whether that is certain.
func (r *Resource) provider() (*Resource, bool) {
	p := r.Program
	for range maxParents {
		if given := r.Options.Get("provider"); !given.Absent() {
			provider := p.referent(given, nil)
			if provider == nil || provider.Token != providerToken {
				return nil, false
			}
			return provider, true
		}
		given := r.Options.Get("providers")
		for _, item := range slices.Concat(given.Elements(), given.Entries()) {
			if provider := p.referent(item, nil); provider != nil && provider.Token == providerToken {
				return provider, true
			}
		}
		parent := r.Options.Get("parent")
		if !given.Empty() {
			return nil, false
		}
		if parent.Absent() {
			return p.defaultProvider, true
		}
		if r = p.referent(parent, nil); r == nil {
			break
		}
	}
	return nil, false
}

// providerSetting returns the state of one of the provider's switches.
func (r *Resource) providerSetting(name string) state {
	switch provider, certain := r.provider(); {
	case !certain:
		return unsure
	case provider != nil:
		return stateOf(provider.Inputs.Get(name))
	}
	return r.Program.project.setting("kubernetes:" + name)
}

func (s state) maybeOn() bool { return s == on || s == unsure }

// serverSideApply returns on, off or unsure.
func (r *Resource) serverSideApply() state {
	set := r.providerSetting("enableServerSideApply")
	if set != unset {
		return set
	}
	switch version := r.version("kubernetes"); {
	case version.within(versionOf(4, 0), endless):
		return on
	case version.within(0, versionOf(4, 0)):
		return off
	}
	return unsure
}

func (r *Resource) checkProvider(pass *rules.Pass) {
	if r.Token != providerToken || !r.Inputs.Get("clusterIdentifier").Absent() {
		return
	}
	for _, key := range []string{"kubeconfig", "context", "cluster"} {
		entry := r.Inputs.Entry(key)
		source := r.Program.sourceOf(entry)
		if source == nil || !r.version("kubernetes").within(versionOf(4, 16), endless) {
			continue
		}
		identifier := pass.Spell(r.Inputs, "clusterIdentifier")
		pass.ReportKey(providerReplaceRisk, entry,
			"%s comes from %s, so a change there can preview as replacing every resource of this provider; set %s to the cluster's id",
			key, source.describe(), identifier).
			SeeAt(source.TypeSpan.Location(), "it comes from this resource").
			Suggest("Add "+identifier, r.identify(entry, source))
		return
	}
}

// sourceOf returns a resource whose outputs a value is built from, favouring a cluster, or nil.
func (p *Program) sourceOf(n *syntax.Node) (source *Resource) {
	n.Visit(func(part *syntax.Node) {
		f := p.flowOf(part)
		if f == nil {
			return
		}
		for _, read := range f.reads {
			// Another stack's outputs are known in a preview.
			if token := read.resource.Token; !strings.HasPrefix(token, "pulumi:") && (source == nil || !isCluster(source) && isCluster(read.resource)) {
				source = read.resource
			}
		}
	})
	return source
}

func isCluster(r *Resource) bool { return strings.HasSuffix(r.Token, "Cluster") }

// identify returns the edits that give a provider its cluster's id.
func (r *Resource) identify(beside *syntax.Node, cluster *Resource) []syntax.Edit {
	// The EKS package's Cluster is a component, which has no id.
	if !isCluster(cluster) || strings.HasPrefix(cluster.Token, "eks:") {
		return nil
	}
	var id any
	if r.Program.Language == syntax.YAML {
		id = expression("${" + cluster.key + ".id}")
	} else if name := script.NameOf(beside, func(v *script.Value) bool { return v == cluster.value }); name != "" && !beside.Is(syntax.Merged) {
		id = script.Code(name + r.Program.idioms().id)
	} else {
		return nil
	}
	return r.Inputs.Dialect().Insert(r.Inputs, syntax.Pairs{{Key: "clusterIdentifier", Value: id}})
}

// siblings are the objects that one file makes under one parent.
type siblings struct {
	source *syntax.Source
	parent *Resource
}

// checkProviders finds the objects that go to the default cluster, where most beside them go to another.
func (p *Program) checkProviders(pass *rules.Pass) {
	if p.isPart {
		return
	}
	with, without := map[siblings][]*Resource{}, map[siblings][]*Resource{}
	var order []siblings
	for _, r := range p.Resources {
		if !isKubernetes(r.Token) || r.Token == providerToken || r.dead || r.foreign || r.Inline || r.transformed() {
			continue
		}
		group := siblings{r.TypeSpan.Source, p.referent(r.Options.Entry("parent"), nil)}
		if provider, certain := r.provider(); certain && provider == nil {
			if without[group] = append(without[group], r); len(without[group]) == 1 {
				order = append(order, group)
			}
		} else if provider != nil && provider.namesCluster() || provider == nil && isOutputOf(p.flowOf(r.Options.Entry("provider")), isCluster) {
			with[group] = append(with[group], r)
		}
	}
	for _, group := range order {
		if len(with[group]) < len(without[group]) || p.project.setting("kubernetes:kubeconfig") != unset || p.project.setting("kubernetes:context") != unset {
			continue
		}
		for _, r := range without[group] {
			// A program may run with a provider for some stacks, and without for others.
			if sibling := with[group][0]; !sibling.context.Excludes(r.context) {
				p.focus(pass, r)
				pass.ReportSpan(providerMissing, nil, r.TypeSpan,
					"%s has no provider, though %s beside it has one, so it goes to whichever cluster the kubeconfig of the moment names", r.describe(), sibling.describe()).
					SeeAt(sibling.TypeSpan.Location(), "this one has a provider")
			}
		}
	}
}

// namesCluster reports whether a provider is for a cluster of its own.
func (r *Resource) namesCluster() bool {
	return slices.ContainsFunc([]string{"kubeconfig", "context", "cluster", "renderYamlToDirectory"}, func(key string) bool {
		return !r.Inputs.Entry(key).Empty()
	})
}

func isOutputOf(f *flow, test func(*Resource) bool) bool {
	return f != nil && f.exact && test(f.reads[0].resource)
}
