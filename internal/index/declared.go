package index

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

const (
	gatewayGroup     = "gateway.networking.k8s.io"
	istioGroup       = "networking.istio.io"
	certManagerGroup = "cert-manager.io"
	secretsGroup     = "external-secrets.io"
	monitoringGroup  = "monitoring.coreos.com"
)

// The custom types that rules ask for by name.
var (
	Gateway        = Type{gatewayGroup, "Gateway"}
	ServiceMonitor = Type{monitoringGroup, "ServiceMonitor"}
	PodMonitor     = Type{monitoringGroup, "PodMonitor"}
	// MeshHost is what a DestinationRule makes: a host, whose keys are its subsets.
	MeshHost = Type{istioGroup, "host"}
)

var (
	issuer             = Type{certManagerGroup, "Issuer"}
	clusterIssuer      = Type{certManagerGroup, "ClusterIssuer"}
	secretStore        = Type{secretsGroup, "SecretStore"}
	clusterSecretStore = Type{secretsGroup, "ClusterSecretStore"}
	gatewayClass       = Type{gatewayGroup, "GatewayClass"}
	virtualService     = Type{istioGroup, "VirtualService"}
	destinationRule    = Type{istioGroup, "DestinationRule"}
)

// IsMonitor reports whether the type tells Prometheus what to scrape.
func (t Type) IsMonitor() bool { return t == ServiceMonitor || t == PodMonitor }

// Counterparts pairs the types that differ only in whether they have a namespace.
var Counterparts = map[Type]Type{issuer: clusterIssuer, clusterIssuer: issuer, secretStore: clusterSecretStore, clusterSecretStore: secretStore}

var clusterScoped = []Type{clusterIssuer, clusterSecretStore, gatewayClass}

// declaredLink says where objects name others.
type declaredLink struct {
	// at leads to the mappings that hold a reference. Its steps are keys, and it passes through every item of a list.
	at string
	// name is the key of the name in each, or "" if they are names themselves.
	name string
	// target is the type unless typed is set, and the keys kind, and group or apiVersion, give another.
	target Type
	typed  bool
	// namespaced means that the key namespace may give another.
	namespaced bool
	// port and key lead from the mapping to a Service's port, or to a key of the target.
	port, key string
	spelling  Spelling
	// onDemand means that a controller may be asked to make the target.
	onDemand bool
}

var (
	issuerAnnotations = []declaredLink{
		{at: "metadata annotations", name: "cert-manager.io/issuer", target: issuer},
		{at: "metadata annotations", name: "cert-manager.io/cluster-issuer", target: clusterIssuer},
	}
	listenerCertificates = declaredLink{at: "spec listeners tls certificateRefs", name: "name", target: Secret, typed: true, namespaced: true, onDemand: true}
	routeLinks           = []declaredLink{
		{at: "spec parentRefs", name: "name", target: Gateway, typed: true, namespaced: true, key: "sectionName"},
		{at: "spec rules backendRefs", name: "name", target: Service, typed: true, namespaced: true, port: "port"},
	}
	traefikLinks = []declaredLink{{at: "spec routes services", name: "name", target: Service, typed: true, namespaced: true, port: "port"}}
)

func destinations(at string) []declaredLink {
	return []declaredLink{
		{at: at, name: "host", target: Service, port: "port number", spelling: Host},
		{at: at, name: "host", target: MeshHost, key: "subset", spelling: Host},
	}
}

var declaredLinks = map[Type][]declaredLink{
	{"autoscaling", "HorizontalPodAutoscaler"}:      {{at: "spec scaleTargetRef", name: "name", typed: true}},
	{"autoscaling.k8s.io", "VerticalPodAutoscaler"}: {{at: "spec targetRef", name: "name", typed: true}},
	{"keda.sh", "ScaledObject"}: {
		{at: "spec scaleTargetRef", name: "name", target: Type{"apps", "Deployment"}, typed: true},
		{at: "spec triggers authenticationRef", name: "name", target: Type{"keda.sh", "TriggerAuthentication"}, typed: true},
	},

	{"networking.k8s.io", "Ingress"}:  issuerAnnotations,
	{certManagerGroup, "Certificate"}: {{at: "spec issuerRef", name: "name", target: issuer, typed: true}},
	{secretsGroup, "ExternalSecret"}:  {{at: "spec secretStoreRef", name: "name", target: secretStore, typed: true}},
	{secretsGroup, "PushSecret"}:      {{at: "spec secretStoreRefs", name: "name", target: secretStore, typed: true}},

	Gateway: slices.Concat(issuerAnnotations, []declaredLink{
		{at: "spec", name: "gatewayClassName", target: gatewayClass},
		listenerCertificates,
	}),
	{gatewayGroup, "ListenerSet"}: {listenerCertificates},
	{gatewayGroup, "HTTPRoute"}:   routeLinks,
	{gatewayGroup, "GRPCRoute"}:   routeLinks,
	{gatewayGroup, "TCPRoute"}:    routeLinks,
	{gatewayGroup, "TLSRoute"}:    routeLinks,
	{gatewayGroup, "UDPRoute"}:    routeLinks,

	virtualService: slices.Concat(
		[]declaredLink{{at: "spec gateways", target: Type{istioGroup, "Gateway"}, spelling: Qualified}},
		destinations("spec http route destination"), destinations("spec tcp route destination"), destinations("spec tls route destination")),
	destinationRule: {{at: "spec", name: "host", target: Service, spelling: Host}},

	{"helm.toolkit.fluxcd.io", "HelmRelease"}:        {{at: "spec valuesFrom", name: "name", target: ConfigMap, typed: true}},
	{"kustomize.toolkit.fluxcd.io", "Kustomization"}: {{at: "spec postBuild substituteFrom", name: "name", target: ConfigMap, typed: true}},

	{"traefik.io", "IngressRoute"}:    traefikLinks,
	{"traefik.io", "IngressRouteTCP"}: traefikLinks,
	{"route.openshift.io", "Route"}:   {{at: "spec to", name: "name", target: Service}},
}

// eachAt visits the nodes that a path of keys leads to, through every item of a list.
func eachAt(node *syntax.Node, path string, visit func(*syntax.Node)) {
	switch key, rest, _ := strings.Cut(path, " "); {
	case node == nil:
	case node.Kind == syntax.List:
		for _, item := range node.Elements() {
			eachAt(item, path, visit)
		}
	case path == "":
		visit(node)
	default:
		eachAt(node.Entry(key), rest, visit)
	}
}

func (l linker) declared(root *syntax.Node, d declaredLink) {
	eachAt(root, d.at, func(holder *syntax.Node) {
		link := Link{Target: d.target, Name: holder, Spelling: d.spelling}
		link.Optional = d.onDemand && issuesCertificates(root) || holder.Get("optional").True()
		if d.name != "" {
			link.Name = holder.Get(d.name)
		}
		if d.typed {
			link.Target = typeIn(holder, d.target)
		}
		if d.namespaced {
			link.Namespace = holder.Get("namespace")
		}
		link.Global = slices.Contains(clusterScoped, link.Target)
		// The link to the Service already checks the name.
		link.Repeat = link.Target == MeshHost
		switch {
		case d.key != "" && link.Target == d.target:
			link.Part, link.Use = holder.Get(d.key), ByKey
		case d.port != "" && link.Target == Service:
			link.Part, link.Use = holder.At(strings.Fields(d.port)...), ByPortNumber
			if _, isName := link.Part.Str(); isName {
				link.Use = ByPortName
			}
		}
		// Istio calls its sidecars the gateway "mesh", and an annotation may name another maker's issuer.
		isForeign := d.spelling == Qualified && holder.Equals("mesh") || holder.Entry("cert-manager.io/issuer-kind") != nil
		if link.Target.Kind != "" && !isForeign {
			l.add(link)
		}
	})
}

// typeIn returns the type that a reference gives, or the zero one if that is unknown.
func typeIn(reference *syntax.Node, fallback Type) Type {
	kind, kindKnown := reference.Get("kind").StrOr(fallback.Kind)
	group, groupKnown := reference.Get("group").StrOr(fallback.Group)
	if apiVersion := reference.Get("apiVersion"); !apiVersion.Absent() {
		group, groupKnown = apiVersion.Str()
		group = group[:max(strings.IndexByte(group, '/'), 0)]
	} else if fallback == (Type{}) {
		return fallback
	}
	if !kindKnown || !groupKnown {
		return Type{}
	}
	return Type{group, kind}
}

// Spelling says how a link's text holds a namespace and a name.
type Spelling uint8

// The spellings.
const (
	// Plain is a name alone.
	Plain Spelling = iota
	// Qualified is a name, or "namespace/name".
	Qualified
	// Host is a name, or "name.namespace.svc.cluster.local". Any other host names no object.
	Host
)

// split returns the name in a text, its offset there, and the namespace if the text gives one.
func (s Spelling) split(text string) (name string, offset int, namespace string) {
	if namespace, name, found := strings.Cut(text, "/"); found && s == Qualified {
		return name, len(namespace) + 1, strings.TrimPrefix(namespace, ".")
	}
	if s == Plain || !strings.ContainsAny(text, ".*") {
		return text, 0, ""
	}
	local, isLocal := strings.CutSuffix(text, ".svc.cluster.local")
	if name, namespace, found := strings.Cut(local, "."); found && isLocal && name != "*" {
		return name, 0, namespace
	}
	return "", 0, ""
}
