package pulumi

import (
	"slices"
	"strings"
	"sync"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/structure"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// InputType returns the inputs of a type that is no Kubernetes kind, such as the provider, or nil.
func InputType(token string) *schema.Type { return helperTypes()[token] }

var helperTypes = sync.OnceValue(func() map[string]*schema.Type {
	text, flag, whole := &schema.Type{Shape: schema.String}, &schema.Type{Shape: schema.Boolean}, &schema.Type{Shape: schema.Integer}
	anything := &schema.Type{Shape: schema.Any}
	values, list := &schema.Type{Shape: schema.Map, Elem: anything}, &schema.Type{Shape: schema.List, Elem: anything}
	// A name that ends in "*" is required.
	fields := func(t *schema.Type, names string) (all []*schema.Field) {
		for name := range strings.FieldsSeq(names) {
			name, required := strings.CutSuffix(name, "*")
			all = append(all, &schema.Field{Name: name, Type: t, Required: required})
		}
		return all
	}
	object := func(groups ...[]*schema.Field) *schema.Type {
		all := slices.Concat(groups...)
		slices.SortFunc(all, func(a, b *schema.Field) int { return strings.Compare(a.Name, b.Name) })
		return &schema.Type{Shape: schema.Object, Fields: all}
	}
	repository := fields(object(fields(text, "password repo username"), fields(anything, "caFile certFile keyFile")), "repositoryOpts")
	applied := slices.Concat(fields(text, "resourcePrefix"), fields(flag, "skipAwait"))
	return map[string]*schema.Type{
		providerToken: object(
			fields(text, "cluster clusterIdentifier context namespace renderYamlToDirectory"), fields(anything, "kubeconfig"),
			fields(flag, `alwaysRender deleteUnreachable enableConfigMapMutable enablePatchForce enableSecretMutable enableServerSideApply
				skipUpdateUnreachable suppressDeprecationWarnings suppressHelmHookWarnings upsertExistingObjects`),
			fields(object(fields(text, "driver pluginsPath registryConfigPath repositoryCache repositoryConfigPath")), "helmReleaseSettings"),
			fields(object(fields(whole, "burst timeout"), fields(&schema.Type{Shape: schema.Number}, "qps")), "kubeClientSettings")),
		releaseToken: object(repository,
			fields(text, "chart* compat description keyring name namespace postrender version"), fields(whole, "maxHistory timeout"),
			fields(values, "manifest resourceNames values"), fields(list, "valueYamlFiles"),
			fields(flag, `allowNullValues atomic cleanupOnFail createNamespace dependencyUpdate devel disableCRDHooks disableOpenapiValidation
				disableWebhooks forceUpdate lint recreatePods renderSubchartNotes replace resetValues reuseValues skipAwait skipCrds
				takeOwnership verify waitForJobs`)),
		chartToken: object(repository, applied,
			fields(text, "chart* name namespace version"), fields(values, "values"), fields(anything, "keyring"), fields(list, "valueYamlFiles"),
			fields(object(fields(text, "command*"), fields(list, "args")), "postRenderer"),
			fields(flag, "dependencyUpdate devel includeHooks plainHttp skipCrds verify")),
		configFileToken:  object(applied, fields(text, "file*")),
		configGroupToken: object(applied, fields(list, "files objs"), fields(text, "yaml")),
		directoryToken:   object(applied, fields(text, "directory* namespace")),
	}
})

// retiredSettings are inputs that only version 3 of the provider has.
var retiredSettings = []string{"enableDryRun", "enableReplaceCRD", "suppressHelmReleaseBetaWarning"}

func (r *Resource) checkInputs(pass *rules.Pass) {
	if t := InputType(r.Token); t != nil {
		each(r.Inputs, func(inputs *syntax.Node) { r.checkFields(pass, inputs, t) })
	}
}

// checkEnvelope checks what Pulumi's type for an object says beyond the kind's schema.
func (r *Resource) checkEnvelope(pass *rules.Pass) {
	isCustom := strings.HasPrefix(r.Token, customResourceToken)
	if metadata := r.Inputs.Entry("metadata"); isCustom && r.Object.Schema == nil && metadata != nil {
		pass.CheckPart(metadata, pass.Catalog.Type("meta/v1.ObjectMeta"), r.kind())
	}
	group, _ := schema.SplitAPIVersion(r.Object.APIVersion)
	if status := r.Inputs.Entry("status"); status.Present() && !status.Is(syntax.Invalid) && !isCustom && pass.Catalog.IsBuiltInGroup(group) && r.inputType().Field("status") != nil {
		pass.ReportKey(structure.UnknownField, status, "status is an output of %s, not an input; remove it", r.kind()).
			Suggest("Remove status", status.Dialect().Remove(status))
	}
}

func (r *Resource) checkFields(pass *rules.Pass, mapping *syntax.Node, t *schema.Type) {
	var unused []string
	for _, field := range t.Fields {
		if mapping.Entry(field.Name) == nil {
			unused = append(unused, field.Name)
		}
	}
	for _, entry := range mapping.Entries() {
		if field := t.Field(entry.Key); field != nil {
			each(entry, func(value *syntax.Node) { r.checkValue(pass, value, field.Type) })
			continue
		}
		if slices.Contains(retiredSettings, entry.Key) || entry.Is(syntax.Invalid) {
			continue
		}
		// A newer provider may have it, so this is never an error.
		key, holder := syntax.Quote(pass.Name(entry)), pass.Describe(mapping)
		if meant := rules.Nearest(entry.Key, unused); meant != "" {
			pass.ReportKey(structure.UnknownField, entry, "%s has no input %s; did you mean %q?", holder, key, pass.Spell(mapping, meant)).
				As(rules.Warning).Suggest("Change to "+pass.Spell(mapping, meant), mapping.Dialect().Rename(entry, meant))
			mapping.Mark(syntax.Open)
		} else {
			pass.ReportKey(structure.UnknownField, entry, "%s has no input %s, unless a recent provider added it", holder, key).As(rules.Warning)
		}
	}
	for _, field := range t.Fields {
		if field.Required && mapping.Present() && mapping.Get(field.Name).Absent() {
			pass.Missing(mapping, field.Name, "%s needs %q", pass.Describe(mapping), pass.Spell(mapping, field.Name))
		}
	}
}

func (r *Resource) checkValue(pass *rules.Pass, value *syntax.Node, t *schema.Type) {
	wanted := syntax.Unknown
	switch t.Shape {
	case schema.Object, schema.Map:
		wanted = syntax.Mapping
	case schema.List:
		wanted = syntax.List
	case schema.String:
		wanted = syntax.String
	case schema.Boolean:
		wanted = syntax.Bool
	case schema.Integer, schema.Number:
		wanted = syntax.Int
	}
	switch {
	case !value.Known() && r.Token != providerToken && wanted != syntax.Unknown && value.Extra != nil && value.Extra.Type != syntax.Unknown &&
		value.Extra.Type.String() != wanted.String() && wanted != syntax.String:
		pass.Report(structure.WrongType, value, "%s must be %s, but is %s", pass.Name(value), wanted, value.Extra.Type)
	case !value.Present() || wanted == syntax.Unknown:
	// A provider's settings travel as text, so any scalar may do.
	case r.Token == providerToken && value.Scalar() && wanted != syntax.Mapping:
	case value.Kind.String() != wanted.String():
		var edits []syntax.Edit
		if wanted == syntax.String && value.Scalar() {
			edits = value.Set(value.Span.Text())
		}
		pass.Report(structure.WrongType, value, "%s must be %s, but is %s", pass.Name(value), wanted, value.Kind).Fix("Put it in quotes", edits)
	case t.Shape == schema.Object:
		r.checkFields(pass, value, t)
	}
}
