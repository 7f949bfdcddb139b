package engine

import (
	"sync"

	"pulumi-k8s-lsp/internal/external"
	"pulumi-k8s-lsp/internal/ignore"
	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/load/helm"
	"pulumi-k8s-lsp/internal/load/install"
	"pulumi-k8s-lsp/internal/load/kustomize"
	"pulumi-k8s-lsp/internal/load/pulumi"
	"pulumi-k8s-lsp/internal/load/substitution"
	"pulumi-k8s-lsp/internal/load/terraform"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/admit"
	"pulumi-k8s-lsp/internal/rules/apiserver/access"
	"pulumi-k8s-lsp/internal/rules/apiserver/admission"
	"pulumi-k8s-lsp/internal/rules/apiserver/cluster"
	"pulumi-k8s-lsp/internal/rules/apiserver/config"
	"pulumi-k8s-lsp/internal/rules/apiserver/custom"
	"pulumi-k8s-lsp/internal/rules/apiserver/devices"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/rules/apiserver/expression"
	"pulumi-k8s-lsp/internal/rules/apiserver/metadata"
	"pulumi-k8s-lsp/internal/rules/apiserver/network"
	"pulumi-k8s-lsp/internal/rules/apiserver/pod"
	"pulumi-k8s-lsp/internal/rules/apiserver/storage"
	"pulumi-k8s-lsp/internal/rules/apiserver/workload"
	"pulumi-k8s-lsp/internal/rules/conform"
	"pulumi-k8s-lsp/internal/rules/inert"
	"pulumi-k8s-lsp/internal/rules/live"
	"pulumi-k8s-lsp/internal/rules/operator"
	"pulumi-k8s-lsp/internal/rules/references"
	"pulumi-k8s-lsp/internal/rules/structure"
	"pulumi-k8s-lsp/internal/rules/update"
	"pulumi-k8s-lsp/internal/settings"
)

// loaders are asked in this order, and the first that reads a file has it.
var loaders = []load.Loader{
	settings.Loader{}, terraform.Loader{}, helm.Loader{}, kustomize.Loader{}, substitution.Loader{}, helm.LooseValues{}, pulumi.Loader{},
}

// Registry returns every rule and check.
var Registry = sync.OnceValue(func() *rules.Registry {
	return rules.NewRegistry(
		&settings.Set,
		&ignore.Set,
		&structure.Set,
		&expect.Set,
		&helm.Set,
		&install.Set,
		&kustomize.Set,
		&substitution.Set,
		&metadata.Set,
		&custom.Set,
		&conform.Set,
		&external.Set,
		&pod.Set,
		&workload.Set,
		&references.Set,
		&operator.Set,
		&network.Set,
		&config.Set,
		&storage.Set,
		&access.Set,
		&expression.Set,
		&admission.Set,
		&cluster.Set,
		&devices.Set,
		&inert.Set,
		&admit.Set,
		&update.Set,
		&pulumi.Set,
		&live.Set,
	)
})
