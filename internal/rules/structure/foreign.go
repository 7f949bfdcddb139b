package structure

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/schema"
)

// toolGroups are the groups of files that look like manifests and never reach a cluster.
var toolGroups = []string{
	"audit.k8s.io", "apiserver.k8s.io", "client.authentication.k8s.io", "kubeadm.k8s.io", "imagepolicy.k8s.io",
	"kind.x-k8s.io", "kind.sigs.k8s.io", "config.kubernetes.io", "config.karmada.io", "kops.k8s.io",
	"backstage.io", "scaffolder.backstage.io", "eksctl.io", "k3d.io", "kpt.dev", "fn.kpt.dev",
	"kuttl.dev", "chainsaw.kyverno.io", "cli.kyverno.io", "krew.googlecontainertools.github.com",
	"k0sctl.k0sproject.io", "ctlptl.dev", "controller-runtime.sigs.k8s.io", "scorecard.operatorframework.io",
	"vendir.k14s.io", "kapp.k14s.io", "kbld.k14s.io", "viaduct.ai",
	"imgpkg.carvel.dev", "config.kubeflow.org", "config.trainer.kubeflow.org",
	"config.kueue.x-k8s.io", "config.cert-manager.io", "config.kwok.x-k8s.io", "mirror.openshift.io", "score.dev", "hauler.cattle.io",
	"content.hauler.cattle.io", "kubeone.k8c.io", "kubeone.io", "meta.pkg.crossplane.io", "meta.dev.upbound.io",
}

func isToolConfiguration(apiVersion, kind string) bool {
	group, _ := schema.SplitAPIVersion(apiVersion)
	switch {
	case apiVersion == "v1":
		return kind == "Config" || kind == "Policy" || kind == "EncryptionConfig"
	case strings.HasSuffix(group, ".config.k8s.io"), strings.HasSuffix(group, ".config.cert-manager.io"), isFileOnly(apiVersion, kind):
		return true
	}
	return slices.Contains(toolGroups, group)
}

// isFileOnly reports the kinds that a tool reads from a file, even where a CRD describes them.
func isFileOnly(apiVersion, kind string) bool {
	return kind == "Metadata" && strings.HasPrefix(apiVersion, "clusterctl.cluster.x-k8s.io/") ||
		kind == "IstioOperator" && strings.HasPrefix(apiVersion, "install.istio.io/")
}

// isOpenShiftKind reports the kinds that OpenShift's own client still accepts without a group.
func isOpenShiftKind(apiVersion, kind string) bool {
	return apiVersion == "v1" && slices.Contains([]string{
		"Template", "DeploymentConfig", "BuildConfig", "Build", "ImageStream", "ImageStreamTag",
		"Route", "Project", "ProjectRequest", "SecurityContextConstraints", "OAuthClient", "User", "Group",
	}, kind)
}
