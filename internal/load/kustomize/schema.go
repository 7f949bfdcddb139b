package kustomize

import (
	"slices"
	"strings"
	"sync"

	"pulumi-k8s-lsp/internal/schema"
)

const kustomizeGroup = "kustomize.config.k8s.io"

// kustomizationKind describes the fields that kustomize 5 reads.
var kustomizationKind = &schema.Kind{Group: kustomizeGroup, Version: "v1beta1", Kind: "Kustomization", Custom: true, Served: true, Type: sync.OnceValue(kustomizationType)}

func kustomizationType() *schema.Type {
	text, flag, number := &schema.Type{Shape: schema.String}, &schema.Type{Shape: schema.Boolean}, &schema.Type{Shape: schema.Integer}
	texts, pairs, anything := listOf(text), &schema.Type{Shape: schema.Map, Elem: text}, &schema.Type{Shape: schema.Map, Elem: &schema.Type{}}
	gvk := fields(text, "group version kind")
	id := slices.Concat(gvk, fields(text, "name namespace"), fields(flag, "isClusterScoped"))
	selector := object(id, fields(text, "annotationSelector labelSelector"))
	patches := listOf(object(fields(text, "path patch"), fields(selector, "target"), fields(object(fields(flag, "allowNameChange allowKindChange")), "options")))
	images := listOf(object(fields(text, "name newName newTag tagSuffix digest")))
	options := object(fields(pairs, "labels annotations"), fields(flag, "disableNameSuffixHash immutable"))
	generator := slices.Concat(fields(text, "name namespace behavior env"), fields(texts, "literals files envs"), fields(options, "options"))
	fieldOptions := fields(object(fields(text, "delimiter encoding"), fields(number, "index"), fields(flag, "create")), "options")
	replacement := object(
		fields(text, "path sourceValue"), fields(object(id, fields(text, "fieldPath"), fieldOptions), "source"),
		fields(listOf(object(fields(selector, "select"), fields(listOf(selector), "reject"), fields(texts, "fieldPaths"), fieldOptions)), "targets"))
	label := object(fields(pairs, "pairs"), fields(flag, "includeSelectors includeTemplates includeVolumeClaimTemplates"),
		fields(listOf(object(gvk, fields(text, "path"), fields(flag, "create"))), "fields"))
	variable := object(fields(text, "name"), fields(object(id, fields(text, "apiVersion")), "objref"), fields(object(fields(text, "fieldPath")), "fieldref"))
	chart := object(fields(text, "name version repo releaseName namespace valuesFile valuesMerge kubeVersion nameTemplate"),
		fields(texts, "additionalValuesFiles apiVersions"), fields(anything, "valuesInline"), fields(flag, "includeCRDs skipHooks skipTests debug devel"))
	oldChart := object(fields(text, "chartName chartVersion chartRepoUrl chartHome chartRepoName helmBin helmHome values valuesMerge releaseName releaseNamespace"),
		fields(anything, "valuesLocal"), fields(texts, "extraArgs"))
	order := object(fields(enum("legacy", "fifo"), "order"), fields(object(fields(texts, "orderFirst orderLast")), "legacySortOptions"))

	return object([]*schema.Field{
		documented("apiVersion", enum(kustomizeGroup+"/v1beta1", kustomizeGroup+"/v1alpha1"), "v1beta1 for a Kustomization, v1alpha1 for a Component. It may be left out."),
		documented("kind", enum("Kustomization", "Component"), "A Component changes the resources of whichever kustomization includes it."),
		documented("metadata", object(fields(text, "name namespace"), fields(pairs, "labels annotations")), "Describes this file. It does not reach the output."),
		documented("resources", texts, "Manifests, folders with a kustomization, or URLs of either, to build from."),
		documented("bases", texts, "Folders with a kustomization to build from."),
		documented("components", texts, "Folders with a Component, applied in order after the resources are read."),
		documented("crds", texts, "OpenAPI definitions that say which fields of custom kinds refer to other objects."),
		documented("configurations", texts, "Files that tell the built-in transformers about further fields."),
		documented("openapi", pairs, "The path or version of the schema that says how lists are merged."),
		documented("namespace", text, "The namespace to put every object in."),
		documented("namePrefix", text, "Text to put before every name, and before each reference to one."),
		documented("nameSuffix", text, "Text to put after every name, and after each reference to one."),
		documented("labels", listOf(label), "Labels to add to every object and, if asked, to selectors and pod templates."),
		documented("commonLabels", pairs, "Labels to add to every object, selector and pod template."),
		documented("commonAnnotations", pairs, "Annotations to add to every object."),
		documented("patches", patches, "Strategic merge or JSON patches, inline or in files, each with an optional target."),
		documented("patchesJson6902", patches, "JSON patches, each with a target."),
		documented("patchesStrategicMerge", texts, "Strategic merge patches, inline or in files."),
		documented("images", images, "New names, tags or digests for container images."),
		documented("imageTags", images, "New tags for container images."),
		documented("replicas", listOf(object(fields(text, "name"), fields(number, "count"))), "New replica counts for workloads, by name."),
		documented("replacements", listOf(replacement), "Values to copy from one object's field into others."),
		documented("vars", listOf(variable), "Values to put in the place of $(NAME)."),
		documented("configMapGenerator", listOf(object(generator)), "ConfigMaps to make from literals and files."),
		documented("secretGenerator", listOf(object(generator, fields(text, "type"))), "Secrets to make from literals and files."),
		documented("generatorOptions", options, "Settings for every generated ConfigMap and Secret."),
		documented("generators", texts, "Configurations of plugins that make objects."),
		documented("transformers", texts, "Configurations of plugins that change objects."),
		documented("validators", texts, "Configurations of plugins that check objects."),
		documented("helmCharts", listOf(chart), "Charts to render, when the build is run with --enable-helm."),
		documented("helmGlobals", object(fields(text, "chartHome configHome")), "Where charts and Helm's settings are kept."),
		documented("helmChartInflationGenerator", listOf(oldChart), "An older form of helmCharts."),
		documented("sortOptions", order, "The order of the objects in the output."),
		documented("buildMetadata", listOf(enum("managedByLabel", "originAnnotations", "transformerAnnotations")), "Notes about the build to leave on each object."),
	})
}

func documented(name string, t *schema.Type, doc string) *schema.Field {
	if successor := replacedBy(name); successor != "" {
		doc += " Deprecated: use " + successor + "."
	}
	return &schema.Field{Name: name, Type: t, Deprecated: replacedBy(name) != "", Doc: func() string { return doc }}
}

// replacedBy names the successor of each deprecated field.
func replacedBy(field string) string {
	switch field {
	case "bases":
		return "resources"
	case "commonLabels":
		return "labels"
	case "imageTags":
		return "images"
	case "patchesJson6902", "patchesStrategicMerge":
		return "patches"
	case "vars":
		return "replacements"
	}
	return ""
}

// fields returns one field of a type for each word of names.
func fields(t *schema.Type, names string) (all []*schema.Field) {
	for name := range strings.FieldsSeq(names) {
		all = append(all, &schema.Field{Name: name, Type: t})
	}
	return all
}

func object(groups ...[]*schema.Field) *schema.Type {
	all := slices.Concat(groups...)
	slices.SortFunc(all, func(a, b *schema.Field) int { return strings.Compare(a.Name, b.Name) })
	return &schema.Type{Shape: schema.Object, Fields: all}
}

func listOf(item *schema.Type) *schema.Type { return &schema.Type{Shape: schema.List, Elem: item} }

func enum(values ...string) *schema.Type { return &schema.Type{Shape: schema.String, Enum: values} }
