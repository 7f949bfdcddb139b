package pulumi

import (
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/metadata"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// autoSuffix stands for the eight hexadecimal digits that Pulumi adds to a logical name.
const autoSuffix = "-1a2b3c4d"

func (r *Resource) checkName(pass *rules.Pass) {
	name, prefix := r.Inputs.At("metadata", "name"), r.Inputs.At("metadata", "generateName")
	switch {
	case r.Patch:
		if r.serverSideApply() == off {
			r.reportPatchNeedsSSA(pass)
		}
	case !name.Empty():
	case prefix.Filled():
		if r.serverSideApply() == on {
			finding := pass.ReportKey(generateNameUnsupported, prefix,
				"server-side apply needs a name, so Pulumi refuses %s; remove it, and Pulumi adds a random suffix to the logical name", pass.Name(prefix)).
				Suggest("Remove "+pass.Name(prefix), prefix.Dialect().Remove(prefix))
			if provider, _ := r.provider(); provider == nil {
				r.doubtWithoutProject(finding)
			}
		}
	case prefix.Empty():
		r.checkAutoName(pass)
	}
}

func (r *Resource) reportPatchNeedsSSA(pass *rules.Pass) {
	finding := pass.ReportSpan(patchNeedsSSA, nil, r.TypeSpan,
		"%s works only with server-side apply, which its provider has off; set %s to true", lastPart(r.Token), r.Program.spell("enableServerSideApply"))
	if provider, _ := r.provider(); provider != nil {
		if setting := provider.Inputs.Entry("enableServerSideApply"); setting.Present() {
			finding.See(setting, "it is switched off here").Suggest("Switch server-side apply on", setting.Set(true))
		}
	}
}

func (r *Resource) checkAutoName(pass *rules.Pass) {
	logical, known := r.Name.Str()
	if !known || r.Object.Skip {
		return
	}
	group, _ := schema.SplitAPIVersion(r.Object.APIVersion)
	problem := func(name string) string { return metadata.NameProblem(group, r.kind(), name, pass.Release) }
	wrong := problem(logical + autoSuffix)
	if wrong == "" || r.Program.project.setting("pulumi:autonaming") != unset {
		return
	}
	finding := pass.ReportSpan(invalidAutoName, nil, placeOf(r.Name),
		"Pulumi would name this %s %s, but its name %s; set metadata.name, or change the logical name", r.kind(), syntax.Quote(logical+autoSuffix), withoutAdvice(wrong))
	r.doubtWithoutProject(finding)
	name := kebab(logical)
	if problem(name) != "" || r.Repeat || r.Name.Extra != nil && r.Name.Extra.Written.Source != nil {
		return
	}
	holder, entries := r.Inputs.Entry("metadata"), syntax.Pairs{{Key: "name", Value: name}}
	if holder == nil {
		holder, entries = r.Inputs, syntax.Pairs{{Key: "metadata", Value: entries}}
	}
	if holder.Extra == nil || holder.Extra.Written.Source == nil {
		finding.Suggest("Name it "+name, holder.Dialect().Insert(holder, entries))
	}
}

// doubtWithoutProject makes a warning of a finding that a setting in the missing project file would void.
func (r *Resource) doubtWithoutProject(finding *rules.Finding) {
	if r.Program.Language != syntax.YAML && r.Program.project.settings().document == nil {
		finding.As(rules.Warning).Message += " (unless the project's config, which could not be read, says otherwise)"
	}
}

// withoutAdvice keeps only the facts of a name's problem, since its advice is meant for metadata.name.
func withoutAdvice(problem string) string {
	problem, advice, _ := strings.Cut(problem, "; ")
	if limit, found := strings.CutPrefix(advice, "the limit is "); found {
		limit, _, _ = strings.Cut(limit, ",")
		return problem + ", over the limit of " + limit
	}
	return problem
}

// kebab turns a name such as webServer into web-server.
func kebab(name string) string {
	var text strings.Builder
	pending, afterUpper := false, false
	for _, c := range name {
		upper := c >= 'A' && c <= 'Z'
		if !upper && (c < 'a' || c > 'z') && (c < '0' || c > '9') {
			pending = true
			continue
		}
		if (pending || upper && !afterUpper) && text.Len() > 0 {
			text.WriteByte('-')
		}
		text.WriteRune(c | 0x20)
		pending, afterUpper = false, upper
	}
	return text.String()
}
