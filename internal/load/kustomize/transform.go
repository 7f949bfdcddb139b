package kustomize

import (
	"cmp"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// transform applies a kustomization's transformers, in kustomize's order.
func (b *builder) transform() {
	root := b.root
	b.applyMergePatches(b.items("patchesStrategicMerge"))
	for _, entry := range b.items("patches") {
		b.applyPatch(entry, entry.Get("patch"))
	}
	b.setNamespace(root.Get("namespace"), nil, b.configured("namespace", builtin().namespace))
	b.addAffixes(root.Get("namePrefix"), nil, b.configured("namePrefix", builtin().name))
	b.addAffixes(nil, root.Get("nameSuffix"), b.configured("nameSuffix", builtin().name))
	for _, entry := range b.items("labels") {
		b.addPairs(entry.Get("pairs"), b.labelFields(entry))
	}
	b.addPairs(root.Get("commonLabels"), b.configured("commonLabels", builtin().commonLabels))
	b.addPairs(root.Get("commonAnnotations"), b.configured("commonAnnotations", builtin().annotations))
	for _, entry := range b.items("patchesJson6902") {
		b.applyPatch(entry, entry.Get("patch"))
	}
	for _, entry := range b.items("replicas") {
		b.setReplicas(entry, b.configured("replicas", builtin().replicas))
	}
	for _, entry := range b.items("images", "imageTags") {
		b.setImage(entry, b.configured("images", builtin().images))
	}
	b.replaceAll(b.items("replacements"))
	for _, plugin := range b.plugins("transformers") {
		b.runTransformer(plugin)
	}
}

// plugins returns the configurations that a list holds or names.
func (b *builder) plugins(key string) (all []*syntax.Node) {
	for _, item := range b.items(key) {
		if isInline(item.Text) {
			all = append(all, b.documentsIn(item)...)
			continue
		}
		switch found := b.find(item, textOf(item)); found.kind {
		case regularFile:
			all = append(all, b.parseFile(found.path)...)
		case directory:
			if k := b.included(item, found.path); k != nil {
				for _, r := range baseAt(b.workspace, k.file).resources {
					all = append(all, r.root)
				}
			}
		default:
			b.incomplete = true
		}
	}
	for _, plugin := range all {
		if named := idOf(plugin); named.kind == "" || named.name == "" {
			b.fail(buildFailure, plugin.Heading(), "a plugin's configuration needs a kind and a metadata.name")
		}
		if specs := plugin.Get("fieldSpecs"); builtinKind(plugin) != "" && !isSpecList(specs) {
			b.fail(buildFailure, specs.Heading(), `fieldSpecs must be a list of fields, each with a path, and true or false for "create"`)
		}
	}
	return all
}

func builtinKind(plugin *syntax.Node) string {
	if !plugin.Get("apiVersion").Equals("builtin") {
		return ""
	}
	return textOf(plugin.Get("kind"))
}

func (b *builder) runTransformer(plugin *syntax.Node) {
	specs := specsIn(plugin.Get("fieldSpecs"))
	switch builtinKind(plugin) {
	case "PatchTransformer":
		b.applyPatch(plugin, plugin.Get("patch"))
	case "PatchJson6902Transformer":
		b.applyPatch(plugin, plugin.Get("jsonOp"))
	case "PatchStrategicMergeTransformer":
		b.applyMergePatches(plugin.Get("paths").Elements())
		for _, patch := range b.documentsIn(plugin.Get("patches")) {
			b.mergeIntoNamed(patch, nil)
		}
	case "NamespaceTransformer":
		b.setNamespace(plugin.At("metadata", "namespace"), plugin, specs)
	case "PrefixSuffixTransformer", "PrefixTransformer", "SuffixTransformer":
		b.addAffixes(plugin.Get("prefix"), nil, specs)
		b.addAffixes(nil, plugin.Get("suffix"), specs)
	case "LabelTransformer":
		b.addPairs(plugin.Get("labels"), specs)
	case "AnnotationsTransformer":
		b.addPairs(plugin.Get("annotations"), specs)
	case "ReplicaCountTransformer":
		b.setReplicas(plugin.Get("replica"), specs)
	case "ImageTagTransformer":
		b.setImage(plugin.Get("imageTag"), specs)
	case "ReplacementTransformer":
		b.replaceAll(plugin.Get("replacements").Elements())
	default:
		b.leaveOpen("it runs the plugin " + syntax.Quote(textOf(plugin.Get("kind"))))
		b.incomplete = true
	}
}

// setNamespace puts every object in a namespace. Options is the transformer's configuration, or nil.
func (b *builder) setNamespace(namespace, options *syntax.Node, specs []fieldSpec) {
	if !namespace.Filled() || !namespace.Scalar() {
		return
	}
	b.nextLayer()
	unsetOnly := options.Get("unsetOnly").True()
	writer := fieldWriter{builder: b, cause: namespace, kind: syntax.Null, visit: func(field *syntax.Node) {
		if !field.Kind.IsCollection() && !field.Equals(namespace.Text) && (!unsetOnly || field.Empty()) {
			overwrite(field, b.copyOf(namespace))
		}
	}}
	own := []fieldSpec{{path: []string{"metadata", "namespace"}, create: true}}
	subjects := textOf(options.Get("setRoleBindingSubjects"))
	for _, r := range b.resources {
		// A chart is told the namespace instead, and may place its objects elsewhere.
		if r.isRendered {
			continue
		}
		r.rememberID()
		isBinding := r.id.kind == "RoleBinding" || r.id.kind == "ClusterRoleBinding"
		if !r.id.isClusterScoped() {
			writer.write(r, own)
		}
		if isBinding && subjects != "none" {
			for _, subject := range r.edit().Get("subjects").Elements() {
				isAny := subjects == "allServiceAccounts"
				if isAny && subject.Get("kind").Equals("ServiceAccount") || !isAny && subject.Get("name").Equals("default") {
					writer.descend(subject, own[0].path[1:], true)
				}
			}
		}
		for i, spec := range specs {
			field := strings.Join(spec.path, "/")
			isHandled := field == "metadata/namespace" || isBinding && field == "subjects/namespace"
			if !isHandled && (field != "metadata/name" || r.id.group == "") {
				writer.write(r, specs[i:i+1])
			}
		}
		b.changed(r)
	}
	b.checkIDs(namespace)
}

// checkIDs reports objects that a step has made the same.
func (b *builder) checkIDs(cause *syntax.Node) {
	seen := make(map[id]*resource, len(b.resources))
	b.resources = slices.DeleteFunc(b.resources, func(r *resource) bool {
		first := seen[r.id.effective()]
		if first == nil || r.id.name == "" {
			seen[r.id.effective()] = r
			return false
		}
		b.fail(buildFailure, cause.Mention(), "this makes two objects the %s, so kustomize stops", r.id).see(r.nameNode().Mention(), "one of them")
		return true
	})
}

// addAffixes puts a prefix or a suffix, of which one is nil, on names.
func (b *builder) addAffixes(prefix, suffix *syntax.Node, specs []fieldSpec) {
	affix := cmp.Or(prefix, suffix)
	if textOf(affix) == "" {
		return
	}
	b.nextLayer()
	writer := fieldWriter{builder: b, cause: affix, kind: syntax.String, visit: func(field *syntax.Node) {
		if field.Scalar() {
			b.rewrite(field, textOf(prefix)+field.Text+textOf(suffix), affix)
		}
	}}
	for _, r := range b.resources {
		original := r.originalID()
		if original.kind == "CustomResourceDefinition" || original.kind == "Namespace" || original.kind == "APIService" {
			continue
		}
		r.rememberID()
		if prefix != nil {
			r.prefixes = append(slices.Clip(r.prefixes), prefix.Text)
		} else {
			r.suffixes = append(slices.Clip(r.suffixes), suffix.Text)
		}
		writer.write(r, specs)
		b.changed(r)
	}
}

func (b *builder) labelFields(entry *syntax.Node) []fieldSpec {
	specs := withSpecs(specsIn(entry.Get("fields")), b.configured("labels", nil))
	if entry.Get("includeSelectors").True() {
		return withSpecs(specs, b.configured("commonLabels", builtin().commonLabels))
	}
	if entry.Get("includeTemplates").True() {
		specs = withSpecs(specs, b.configured("templateLabels", builtin().templateLabels))
		specs = withSpecs(specs, builtin().claimLabels)
	}
	if entry.Get("includeVolumeClaimTemplates").True() {
		specs = withSpecs(specs, builtin().claimLabels)
	}
	return withSpecs(specs, builtin().labels)
}

// addPairs adds labels or annotations.
func (b *builder) addPairs(pairs *syntax.Node, specs []fieldSpec) {
	if len(pairs.Entries()) == 0 {
		return
	}
	b.nextLayer()
	writer := fieldWriter{builder: b, cause: pairs, kind: syntax.Mapping, visit: func(field *syntax.Node) {
		if field.Kind == syntax.Mapping {
			b.putPairs(field, pairs)
		}
	}}
	for _, r := range b.resources {
		writer.write(r, specs)
	}
}

func (b *builder) putPairs(mapping, pairs *syntax.Node) {
	for _, pair := range pairs.Entries() {
		if pair.Kind == syntax.String && mapping.Entry(pair.Key).Equals(pair.Text) {
			continue
		}
		entry := b.copyOf(pair)
		// In a kustomization, anything but a string is reported by itself.
		if entry.Kind == syntax.Null || entry.Scalar() {
			entry.Kind = syntax.String
		}
		put(mapping, entry)
	}
}

func (b *builder) setReplicas(entry *syntax.Node, specs []fieldSpec) {
	name, count := entry.Get("name"), entry.Get("count")
	if !name.Filled() {
		return
	}
	b.nextLayer()
	if count.Absent() {
		count = b.made(syntax.Int, "", "0", name.Mention())
	}
	writer := fieldWriter{builder: b, cause: entry, kind: syntax.Null, visit: func(field *syntax.Node) { overwrite(field, b.copyOf(count)) }}
	var others []string
	matched := false
	for _, r := range b.resources {
		if !slices.ContainsFunc(specs, func(spec fieldSpec) bool { return spec.matches(r.id) }) {
			continue
		}
		if r.hadID(func(i id) bool { return i.name == name.Text }) {
			matched = true
			b.link(name, r)
			writer.write(r, specs)
		}
		others = append(others, r.originalID().name)
	}
	if !matched && !b.open {
		b.fail(buildFailure, name.Mention(), "no workload with replicas is named %s, so kustomize stops", name.Show()).suggest(name, others)
	}
}
