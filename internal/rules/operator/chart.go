package operator

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/structure"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/placeholder"
)

// chartKeys are those at the top of the values of the operator's chart, which has no schema.
var chartKeys = strings.Fields(`affinity controller deploymentAnnotations deploymentStrategy extraEnv extraPorts extraSidecars
	extraVolumeMounts extraVolumes flux fullnameOverride image imagePullSecrets initContainers kubeAPI leaderElection nameOverride
	nodeSelector podAnnotations podLabels podSecurityContext rbac replicaCount resources securityContext serviceAccount
	serviceAnnotations serviceMonitor terminationGracePeriodSeconds tolerations`)

// The types of the values that the chart puts in its Deployment as they are.
var (
	chartMappings = map[string]string{
		"affinity": "core/v1.Affinity", "podSecurityContext": "core/v1.PodSecurityContext",
		"resources": "core/v1.ResourceRequirements", "securityContext": "core/v1.SecurityContext",
	}
	chartLists = map[string]string{
		"extraEnv": "core/v1.EnvVar", "extraPorts": "core/v1.ContainerPort",
		"extraSidecars": "core/v1.Container", "extraVolumeMounts": "core/v1.VolumeMount",
		"extraVolumes": "core/v1.Volume", "initContainers": "core/v1.Container", "tolerations": "core/v1.Toleration",
	}
)

// checkChartValues finds the typos that the chart would ignore, or pass on to the server.
func checkChartValues(p *rules.Pass, root *syntax.Node) {
	for _, entry := range root.Entries() {
		switch mapping, item := chartMappings[entry.Key], chartLists[entry.Key]; {
		case entry.Empty():
		case mapping != "":
			checkPassedOn(p, entry, p.Catalog.Type(mapping))
		case item != "":
			checkPassedOn(p, entry, &schema.Type{Shape: schema.List, Elem: p.Catalog.Type(item)})
		case !slices.Contains(chartKeys, entry.Key):
			// Another release of the chart may have it, so only a near miss is reported.
			if meant := rules.Nearest(entry.Key, chartKeys); meant != "" && root.Entry(meant) == nil {
				p.ReportKey(structure.UnknownField, entry, "the operator's chart does not read %s; did you mean %q?",
					syntax.Quote(entry.Key), meant).
					As(rules.Warning).Suggest("Change to "+meant, entry.Dialect().Rename(entry, meant))
			}
		}
	}
}

func checkPassedOn(p *rules.Pass, entry *syntax.Node, t *schema.Type) {
	holder := &syntax.Node{Kind: syntax.Mapping, Span: entry.KeySpan}
	holder.Add(entry.Clone())
	placeholder.Forget(holder)
	p.CheckPart(holder, &schema.Type{Shape: schema.Object, Fields: []*schema.Field{{Name: entry.Key, Type: t}}}, "the operator's chart")
}
