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
}

func isToolConfiguration(apiVersion, kind string) bool {
	group, _ := schema.SplitAPIVersion(apiVersion)
	switch {
	case apiVersion == "v1":
		return kind == "Config" || kind == "Policy" || kind == "EncryptionConfig"
	case strings.HasSuffix(group, ".config.k8s.io"):
		return true
	}
	return slices.Contains(toolGroups, group)
}

// isOpenShiftKind reports the kinds that OpenShift's own client still accepts without a group.
func isOpenShiftKind(apiVersion, kind string) bool {
	return apiVersion == "v1" && slices.Contains([]string{
		"Template", "DeploymentConfig", "BuildConfig", "Build", "ImageStream", "ImageStreamTag",
		"Route", "Project", "ProjectRequest", "SecurityContextConstraints", "OAuthClient", "User", "Group",
	}, kind)
}
