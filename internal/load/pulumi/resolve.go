package pulumi

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/structure"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// resolve works out what a resource's token names, and makes its object.
func (r *Resource) resolve() {
	p := r.Program
	if !isKubernetes(r.Token) {
		return
	}
	if i := slices.IndexFunc(helperTokens, func(token string) bool { return strings.EqualFold(token, r.Token) }); i >= 0 {
		r.Token = helperTokens[i]
		return
	}
	if i := slices.IndexFunc(handWritten, func(pair [2]string) bool { return strings.EqualFold(pair[0], r.Token) }); i >= 0 {
		r.resolveHandWritten(handWritten[i][0], handWritten[i][1])
		return
	}
	apiVersion, name, wellFormed := splitToken(r.Token)
	single, isList := cutSuffixFold(name, "List")
	name, isPatch := cutSuffixFold(name, "Patch")
	group, _ := schema.SplitAPIVersion(apiVersion)
	switch kind := p.builtInKind(apiVersion, name); {
	case kind != nil:
		r.Patch, r.Token = isPatch, tokenOf(apiVersion, kind.Kind)
		r.makeObject(apiVersion, kind.Kind)
	case isList && p.builtInKind(apiVersion, single) != nil:
		p.note(r, func(pass *rules.Pass) {
			pass.ReportSpan(unsupportedType, nil, r.TypeSpan, "Pulumi cannot create a %s; declare each %s as a resource of its own", name, single)
		})
	case wellFormed && (r.generated || p.project.hasPackages() && strings.Contains(group, ".") && !p.catalog.IsBuiltInGroup(group)):
		// A package that is generated from a CRD may supply it.
		r.Patch = isPatch
		r.makeObject(apiVersion, name)
	case apiVersion != "meta/v1":
		p.note(r, r.reportUnknownType)
	}
	if r.Patch {
		r.Token += "Patch"
	}
}

func (r *Resource) resolveHandWritten(token, successor string) {
	r.Token = token
	switch {
	case r.Program.Language == syntax.YAML && successor == "":
		r.Program.note(r, func(pass *rules.Pass) {
			pass.ReportSpan(unsupportedType, nil, r.TypeSpan, "Pulumi YAML has no %s; put the object under objs of a %s", lastPart(token), configGroupToken)
		})
	case r.Program.Language == syntax.YAML:
		r.Program.note(r, func(pass *rules.Pass) {
			pass.ReportSpan(unsupportedType, nil, r.TypeSpan, "Pulumi YAML cannot create %s; use %s", token, successor).
				Suggest("Change to "+successor, r.retype(successor))
		})
	case successor == "":
		r.resolveCustomResource()
	}
}

func (r *Resource) resolveCustomResource() {
	r.Patch = r.Token != customResourceToken
	apiVersion, _ := r.Inputs.Get("apiVersion").Str()
	kind, _ := r.Inputs.Get("kind").Str()
	if apiVersion != "" && kind != "" {
		r.makeObject(apiVersion, kind)
		return
	}
	for _, field := range []string{"apiVersion", "kind"} {
		if r.Inputs.Get(field).Empty() {
			r.Program.note(r, func(pass *rules.Pass) {
				pass.Missing(r.Inputs, field, "%s needs %q", lastPart(r.Token), pass.Spell(r.Inputs, field))
			})
		}
	}
}

// readOnlyMetadata is what the provider removes before it sends an object.
var readOnlyMetadata = []string{
	"creationTimestamp", "deletionGracePeriodSeconds", "deletionTimestamp", "generation", "managedFields", "resourceVersion", "uid",
}

func (r *Resource) makeObject(apiVersion, kind string) {
	r.Object = &rules.Object{Root: r.Inputs, APIVersion: apiVersion, Kind: kind, Origin: rules.Resource, Group: r.Program.group, Deployer: r}
	if !strings.HasPrefix(r.Token, customResourceToken) {
		// Pulumi overwrites these two from the type.
		r.Object.TypeSpan = r.TypeSpan
		each(r.Inputs, func(root *syntax.Node) {
			root.Entry("apiVersion").Forget()
			root.Entry("kind").Forget()
		})
	}
	each(r.Inputs, func(metadata *syntax.Node) {
		for _, key := range readOnlyMetadata {
			metadata.Entry(key).Forget()
		}
	}, "metadata")
}

func (r *Resource) reportUnknownType(pass *rules.Pass) {
	meant := r.meantToken()
	apiVersion, _, _ := splitToken(r.Token)
	group, _ := schema.SplitAPIVersion(apiVersion)
	switch {
	case meant != "":
		pass.ReportSpan(unknownType, nil, r.TypeSpan, "the Kubernetes provider has no type %s; did you mean %s?", syntax.Quote(r.Token), meant).
			Suggest("Change to "+meant, r.retype(meant))
	case strings.Contains(group, ".") && !pass.Catalog.IsBuiltInGroup(group):
		pass.ReportSpan(unknownType, nil, r.TypeSpan, "the Kubernetes provider has no type %s; put a custom object under objs of a %s", syntax.Quote(r.Token), configGroupToken)
	default:
		pass.ReportSpan(unknownType, nil, r.TypeSpan, "the Kubernetes provider has no type %s; a type is written like kubernetes:apps/v1:Deployment", syntax.Quote(r.Token))
	}
}

// meantToken returns the token that an unknown one is most likely a typo of, or "".
func (r *Resource) meantToken() string {
	name, isPatch := cutSuffixFold(lastPart(r.Token), "Patch")
	written, _ := cutSuffixFold(strings.ToLower(r.Token), "Patch")
	tokens := r.Program.project.tokens(r.Program.catalog)
	names := make([]string, len(tokens))
	for i, token := range tokens {
		names[i] = lastPart(token)
	}
	if !slices.Contains(names, name) {
		name = rules.Nearest(name, names)
	}
	const farthest = 40
	best, least := "", farthest
	for _, token := range tokens {
		if lastPart(token) != name {
			continue
		}
		if distance := rules.Distance(written, strings.ToLower(token), farthest); distance <= least {
			best, least = token, distance
		}
	}
	// A kind of another project's group merely shares its name with a built-in one.
	apiVersion, _, _ := splitToken(r.Token)
	if group, _ := schema.SplitAPIVersion(apiVersion); strings.Contains(group, ".") && !strings.HasSuffix(group, "k8s.io") && least > 3 {
		return ""
	}
	if isPatch && best != "" {
		best += "Patch"
	}
	return best
}

// sdkPath returns a token as the SDKs spell it, such as networking.v1.Ingress.
func sdkPath(token string) string {
	parts := strings.Split(token, ":")
	if len(parts) != 3 {
		return token
	}
	group, version, _ := strings.Cut(parts[1], "/")
	label, _, _ := strings.Cut(group, ".")
	return label + "." + version + "." + parts[2]
}

// retype returns the edits that give a resource another type.
func (r *Resource) retype(token string) []syntax.Edit {
	old := r.Token
	if r.Program.Language != syntax.YAML {
		old, token = "."+sdkPath(old), "."+sdkPath(token)
	}
	at := r.TypeSpan
	start := strings.Index(strings.ToLower(at.Text()), strings.ToLower(old))
	// Args classes name the old version too.
	if start < 0 || r.Inputs.Style == syntax.Call || len(strings.ToLower(at.Text())) != len(at.Text()) {
		return nil
	}
	return []syntax.Edit{at.Source.Span(at.Start+start, at.Start+start+len(old)).Replace(token)}
}

// dropFallbackVersions withdraws the findings on versions that are gone, where the program makes a served one instead under another condition.
func (p *Program) dropFallbackVersions(pass *rules.Pass) {
	isFallback := func(finding *rules.Finding) bool {
		i := slices.IndexFunc(p.Resources, func(r *Resource) bool { return r.TypeSpan.Location() == finding.Location })
		return i >= 0 && slices.ContainsFunc(p.Resources, func(other *Resource) bool {
			return other.kind() == p.Resources[i].kind() && other.Object != nil && other.Object.Schema != nil && other.Object.Schema.Served &&
				other.context.Excludes(p.Resources[i].context)
		})
	}
	if len(p.Resources) <= maxCompared {
		pass.Withdraw(func(finding *rules.Finding) bool { return finding.Rule == structure.RemovedAPI && isFallback(finding) })
	}
}

// offerServedVersions adds a fix to the findings on versions that are gone, which stand on the type.
func (p *Program) offerServedVersions(pass *rules.Pass) {
	gone := map[syntax.Location]*rules.Finding{}
	for _, finding := range pass.Findings() {
		if finding.Rule == structure.RemovedAPI && len(finding.Fixes) == 0 {
			gone[finding.Location] = finding
		}
	}
	for _, r := range p.Resources {
		finding := gone[r.TypeSpan.Location()]
		if finding == nil || r.Object == nil || r.Object.Schema == nil || len(finding.Fixes) > 0 {
			continue
		}
		if next := p.catalog.Kind(r.Object.Schema.Replacement, r.kind()); next != nil && next.Served {
			token := tokenOf(next.APIVersion(), lastPart(r.Token))
			finding.Suggest("Change to "+next.APIVersion(), r.retype(token))
		}
	}
}
