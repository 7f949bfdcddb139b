package pulumi

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// The tokens that are no Kubernetes kind.
const (
	providerToken       = "pulumi:providers:kubernetes"
	customResourceToken = "kubernetes:apiextensions.k8s.io:CustomResource"
	releaseToken        = "kubernetes:helm.sh/v3:Release"
	chartToken          = "kubernetes:helm.sh/v4:Chart"
	configFileToken     = "kubernetes:yaml/v2:ConfigFile"
	configGroupToken    = "kubernetes:yaml/v2:ConfigGroup"
	directoryToken      = "kubernetes:kustomize/v2:Directory"
	oldConfigFileToken  = "kubernetes:yaml:ConfigFile"
	oldDirectoryToken   = "kubernetes:kustomize:Directory"
	oldChartToken       = "kubernetes:helm.sh/v3:Chart"
	oldConfigGroupToken = "kubernetes:yaml:ConfigGroup"
	componentToken      = "pulumi:pulumi:Component"
)

var helperTokens = []string{providerToken, releaseToken, chartToken, configFileToken, configGroupToken, directoryToken}

// handWritten are the types that each SDK implements by hand, so that YAML lacks them, with their successors.
var handWritten = [][2]string{
	{customResourceToken, ""},
	{customResourceToken + "Patch", ""},
	{oldConfigFileToken, configFileToken},
	{oldConfigGroupToken, configGroupToken},
	{oldDirectoryToken, directoryToken},
	{oldChartToken, chartToken},
	{"kubernetes:helm.sh/v2:Chart", chartToken},
}

func isKubernetes(token string) bool {
	const prefix = "kubernetes:"
	return len(token) >= len(prefix) && strings.EqualFold(token[:len(prefix)], prefix) || strings.EqualFold(token, providerToken)
}

func lastPart(token string) string { return token[strings.LastIndexByte(token, ':')+1:] }

// tokenOf returns the type token of a kind.
func tokenOf(apiVersion, kind string) string {
	if !strings.Contains(apiVersion, "/") {
		apiVersion = "core/" + apiVersion
	}
	return "kubernetes:" + apiVersion + ":" + kind
}

// Tokens returns the types that a YAML program can create on the catalog's release, without their Patch forms.
func Tokens(catalog *schema.Catalog) []string {
	tokens := slices.Clone(helperTokens)
	for _, kind := range catalog.Kinds() {
		if kind.Served && catalog.IsBuiltInGroup(kind.Group) && !kind.Custom {
			tokens = append(tokens, tokenOf(kind.APIVersion(), kind.Kind))
		}
	}
	return tokens
}

// splitToken returns the apiVersion and kind that a token names, if it has the form for that.
func splitToken(token string) (apiVersion, kind string, ok bool) {
	parts := strings.Split(token, ":")
	if len(parts) != 3 || !strings.Contains(parts[1], "/") {
		return "", "", false
	}
	return strings.TrimPrefix(strings.ToLower(parts[1]), "core/"), parts[2], true
}

// builtInKind finds one of the provider's kinds. YAML ignores letter case.
func (p *Program) builtInKind(apiVersion, name string) *schema.Kind {
	if group, _ := schema.SplitAPIVersion(apiVersion); !p.catalog.IsBuiltInGroup(group) {
		return nil
	}
	if kind := p.catalog.Kind(apiVersion, name); kind != nil || p.Language != syntax.YAML {
		return kind
	}
	for _, kind := range p.project.kinds(p.catalog) {
		if strings.EqualFold(kind.Kind, name) && kind.APIVersion() == apiVersion {
			return kind
		}
	}
	return nil
}

func cutSuffixFold(text, suffix string) (string, bool) {
	if cut := len(text) - len(suffix); cut > 0 && strings.EqualFold(text[cut:], suffix) {
		return text[:cut], true
	}
	return text, false
}
