package main

// maker is a project whose custom resources are bundled.
type maker struct {
	name string
	// module holds its API types, in the folder types.
	module, types string
	// version is the one that is bundled. The demands in which the older one, if any, differs are marked.
	version, older string
	// crds is a pattern for the CRDs that ship with the types. Without one, controller-gen makes them.
	crds string
	// laxer is a pattern for CRDs of the same version that some clusters have instead.
	laxer   string
	licence string
}

const (
	apache = "Apache-2.0"
	mit    = "MIT"
	flux   = "github.com/fluxcd/"
)

var makers = []maker{
	{"Flux source-controller", flux + "source-controller/api", ".", "v1.10.3", "v1.6.2", "", "", apache},
	{"Flux kustomize-controller", flux + "kustomize-controller/api", ".", "v1.10.3", "v1.6.1", "", "", apache},
	{"Flux helm-controller", flux + "helm-controller/api", ".", "v1.7.3", "v1.3.0", "", "", apache},
	{"Flux notification-controller", flux + "notification-controller/api", ".", "v1.10.2", "v1.6.0", "", "", apache},
	{"Flux image-reflector-controller", flux + "image-reflector-controller/api", ".", "v1.3.0", "v0.35.2", "", "", apache},
	{"Flux image-automation-controller", flux + "image-automation-controller/api", ".", "v1.3.0", "v0.41.2", "", "", apache},
	{"Flux source-watcher", flux + "source-watcher/api/v2", ".", "v2.3.1", "v2.1.0", "", "", apache},
	{"Argo CD", "github.com/argoproj/argo-cd/v3", "pkg/apis", "v3.6.7", "v2.13.9", "manifests/crds/*-crd.yaml", "", apache},
	{"Argo Rollouts", "github.com/argoproj/argo-rollouts", "pkg/apis", "v1.11.0", "v1.7.2", "manifests/crds/*-crd.yaml", "", apache},
	{"Argo Workflows", "github.com/argoproj/argo-workflows/v4", "pkg/apis", "v4.0.5", "", "manifests/base/crds/full/argoproj*", "manifests/base/crds/minimal/argoproj*", apache},
	{"cert-manager", "github.com/cert-manager/cert-manager", "pkg/apis", "v1.21.3", "v1.19.6", "deploy/crds/*cert-manager.io_*.yaml", "", apache},
	{"Gateway API", "sigs.k8s.io/gateway-api", "apis", "v1.7.1", "v1.1.0", "config/crd/experimental/gateway*", "config/crd/standard/gateway*", apache},
	{"Prometheus operator", "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring", ".", "v0.96.0", "v0.81.0", "", "", apache},
	{"External Secrets", "github.com/external-secrets/external-secrets", "apis", "v0.16.2", "", "config/crds/bases/*.io_*.yaml", "", apache},
	{"Istio", "istio.io/api", "networking", "v1.32.2", "v1.24.2", "kubernetes/customresourcedefinitions.gen.yaml", "", apache},
	{"Cilium", "github.com/cilium/cilium", "pkg/k8s/apis", "v1.20.6", "v1.15.19", "pkg/k8s/apis/cilium.io/client/crds/*/*.yaml", "", apache},
	{"Envoy Gateway", "github.com/envoyproxy/gateway", "api", "v1.10.0", "v1.5.0", "charts/gateway-helm/{charts/crds/crds,crds}/generated/*.yaml", "", apache},
	{"Traefik", "github.com/traefik/traefik/v3", "pkg/provider/kubernetes/crd", "v3.8.3", "v3.6.12", "docs/content/reference/dynamic-configuration/traefik.io_*.yaml", "", mit},
	{"KEDA", "github.com/kedacore/keda/v2", "apis", "v2.20.2", "v2.15.1", "config/crd/bases/*.yaml", "", apache},
	{"Karpenter", "sigs.k8s.io/karpenter", "pkg/apis", "v1.15.2", "v1.1.5", "pkg/apis/crds/karpenter.sh_*.yaml", "", apache},
	{"Karpenter for AWS", "github.com/aws/karpenter-provider-aws", "pkg/apis", "v1.15.3", "v1.0.8", "pkg/apis/crds/karpenter.k8s.aws_*.yaml", "", apache},
	{"Kyverno", "github.com/kyverno/kyverno", "api", "v1.19.1", "v1.13.4", "config/crds/{kyverno,policies.kyverno.io}/*.yaml", "", apache},
	{"CloudNativePG", "github.com/cloudnative-pg/cloudnative-pg", "api", "v1.31.0", "", "config/crd/bases/*.yaml", "", apache},
	{"Sealed Secrets", "github.com/bitnami-labs/sealed-secrets", "pkg/apis", "v0.40.0", "v0.27.1", "helm/sealed-secrets/crds/*.yaml", "", apache},
	{"Vertical Pod Autoscaler", "k8s.io/autoscaler/vertical-pod-autoscaler", "pkg/apis", "v1.8.1", "v1.2.2", "deploy/vpa-v1-crd-gen.yaml", "", apache},
	{"CSI snapshotter", "github.com/kubernetes-csi/external-snapshotter/client/v8", "apis", "v8.7.0", "v8.4.0", "config/crd/*.io_*.yaml", "", apache},
	{"ExternalDNS", "sigs.k8s.io/external-dns", "apis", "v0.24.0", "v0.20.0", "config/crd/standard/*.yaml", "", apache},
	{"MetalLB", "go.universe.tf/metallb", "api", "v0.16.2", "v0.14.9", "config/crd/bases/*.yaml", "", apache},
	{"Secrets Store CSI Driver", "sigs.k8s.io/secrets-store-csi-driver", "apis", "v1.6.0", "v1.5.5", "config/crd/bases/*.yaml", "", apache},
	{"Operator Lifecycle Manager", "github.com/operator-framework/api", "pkg/operators", "v0.47.1", "v0.30.0", "crds/*.yaml", "", apache},
	{"OpenShift", "github.com/openshift/api", "route", "v0.0.0-20260819011109-af5c920502e2", "", "route/v1/zz_generated.crd-manifests/*.yaml", "", apache},
}

// renamed gives the module of an older version whose major version is another.
var renamed = map[string]string{"github.com/argoproj/argo-cd/v3": "github.com/argoproj/argo-cd/v2"}
