package index

import (
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// secretMaker says what Secret a controller makes of an object. Its paths are as in declaredLink.
type secretMaker struct {
	// name leads to the Secret's name, which is otherwise the object's, and annotations to its annotations.
	name, annotations string
	// fixedKeys are always there. The keys of the mappings at keysOf, and the strings at keysAt, are too.
	fixedKeys, keysOf []string
	keysAt            string
	// openIf leads to settings that bring keys which cannot be told from the object.
	openIf []string
}

var secretMakers = map[Type]secretMaker{
	{certManagerGroup, "Certificate"}: {
		name: "spec secretName", annotations: "spec secretTemplate annotations", fixedKeys: []string{"ca.crt", "tls.crt", "tls.key"},
		openIf: []string{"spec keystores", "spec additionalOutputFormats"},
	},
	{secretsGroup, "ExternalSecret"}: {
		name: "spec target name", annotations: "spec target template metadata annotations",
		keysAt: "spec data secretKey", keysOf: []string{"spec target template data"},
		openIf: []string{"spec dataFrom", "spec target template templateFrom", "spec target creationPolicy"},
	},
	{"bitnami.com", "SealedSecret"}: {
		annotations: "spec template metadata annotations", keysOf: []string{"spec encryptedData", "spec template data"},
		openIf: []string{"spec data", "metadata annotations sealedsecrets.bitnami.com/patch"},
	},
	{"onepassword.com", "OnePasswordItem"}:          {annotations: "spec template metadata annotations"},
	{"secrets.hashicorp.com", "VaultStaticSecret"}:  {name: "spec destination name", annotations: "metadata annotations"},
	{"secrets.hashicorp.com", "VaultDynamicSecret"}: {name: "spec destination name", annotations: "metadata annotations"},
}

// madeSecret summarises the Secret that a controller makes, and returns its annotations.
func (b *builder) madeSecret(root *syntax.Node, maker secretMaker) *syntax.Node {
	at := func(path string) *syntax.Node { return root.At(strings.Fields(path)...) }
	name := b.Name
	if maker.name != "" {
		name, _ = at(maker.name).StrOr(b.Name)
	}
	b.Makes, b.MadeName = Secret, b.keep(name)
	for _, key := range maker.fixedKeys {
		b.Keys = append(b.Keys, Key{Name: key})
	}
	for _, path := range maker.keysOf {
		for _, entry := range at(path).Entries() {
			b.key(entry, 0)
		}
		b.KeysOpen = b.KeysOpen || !at(path).Complete()
	}
	if maker.keysAt != "" {
		steps := strings.Fields(maker.keysAt)
		b.keysFrom(root.At(steps[:len(steps)-1]...), steps[len(steps)-1])
	}
	for _, path := range maker.openIf {
		// A Secret that its controller owns has no keys of anyone else's.
		b.KeysOpen = b.KeysOpen || !at(path).Empty() && !at(path).Equals("Owner")
	}
	b.KeysOpen = b.KeysOpen || len(b.Keys) == 0
	return at(maker.annotations)
}

// namedItems takes the names of a list's items as keys.
func (b *builder) namedItems(list *syntax.Node) { b.keysFrom(list, "name") }

func (b *builder) keysFrom(list *syntax.Node, field string) {
	b.KeysOpen = b.KeysOpen || !list.Complete()
	for _, item := range list.Elements() {
		if name, known := item.Get(field).Str(); known {
			b.Keys = append(b.Keys, Key{Name: b.keep(name), At: b.at(item.Get(field))})
		} else {
			b.KeysOpen = true
		}
	}
}

// meshHost summarises a DestinationRule. One for a host in another namespace is left out, since look-ups go by the rule's own.
func (b *builder) meshHost(spec *syntax.Node) {
	text, _ := spec.Get("host").Str()
	if name, _, namespace := Host.split(text); namespace == "" || b.In(namespace) {
		b.Makes, b.MadeName = MeshHost, b.keep(name)
		b.namedItems(spec.Get("subsets"))
	}
}

// monitor summarises a ServiceMonitor or a PodMonitor. Its ports are those that it asks for, as a Service's target ports are.
func (b *builder) monitor(spec *syntax.Node) {
	b.Selector = b.labels(spec.At("selector", "matchLabels"))
	b.Selector.Open = b.flag(b.Selector.Open || !spec.At("selector", "matchExpressions").Empty())
	namespaces := spec.At("namespaceSelector", "matchNames")
	for _, name := range namespaces.Elements() {
		b.Watched = append(b.Watched, b.str(name))
	}
	if b.flag(!spec.At("namespaceSelector", "any").NotTrue() || !namespaces.Complete()) {
		b.Watched = []string{""}
	}
	for _, list := range [...]string{"endpoints", "podMetricsEndpoints"} {
		for _, endpoint := range spec.Get(list).Elements() {
			b.Ports.Items = append(b.Ports.Items, Port{TargetName: b.str(endpoint.Get("port")), TargetAt: b.at(endpoint.Get("port"))})
		}
	}
}

// mutatedResources takes as keys the resources that a webhook configuration's rules name.
func (b *builder) mutatedResources(root *syntax.Node) {
	eachAt(root, "webhooks rules", func(rule *syntax.Node) {
		for _, group := range rule.Get("apiGroups").Elements() {
			for _, resource := range rule.Get("resources").Elements() {
				if len(b.Keys) < maxItems {
					b.Keys = append(b.Keys, Key{Name: b.keep(resource.Text + "." + group.Text)})
				}
			}
		}
	})
}
