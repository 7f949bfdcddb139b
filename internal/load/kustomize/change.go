package kustomize

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// change is something that a layer writes into the objects below it.
type change struct {
	// kind and name select objects; "" selects any.
	kind, name string
	// patch is a strategic merge patch. Without one, the change writes at path.
	patch *syntax.Node
	path  []string
	// removes means that what is at path goes away.
	removes bool
	// value is what is written at path, if that is a known string.
	value string
}

func (c change) selects(kind, name string) bool {
	// A name may have gained a prefix or suffix on the way up.
	return (c.kind == "" || c.kind == kind || isPattern(c.kind)) && (strings.Contains(c.name, name) || c.takesAnyName())
}

// takesAnyName counts a dot as a pattern, since in a target it is one.
func (c change) takesAnyName() bool {
	return c.name == "" || isPattern(c.name) || strings.Contains(c.name, ".")
}

func selecting(target *syntax.Node) change {
	return change{kind: textOf(target.Get("kind")), name: textOf(target.Get("name"))}
}

func (g *graph) changesOf(l *layer) []change {
	root := l.root
	changes := slices.Concat(g.patchChanges(l), labelChanges(root.Get("commonLabels"), true), namespaceChanges(root.Get("namespace")), namespaceChanges(root.Get("targetNamespace")))
	for _, labels := range root.Get("labels").Elements() {
		if selectors := !labels.Get("includeSelectors").NotTrue(); selectors || !labels.Get("includeTemplates").NotTrue() {
			changes = append(changes, labelChanges(labels.Get("pairs"), selectors)...)
		}
	}
	replacements := slices.Clone(root.Get("replacements").Elements())
	for _, transformer := range g.transformersOf(l) {
		switch textOf(transformer.Get("kind")) {
		case "LabelTransformer":
			changes = append(changes, labelChanges(transformer.Get("labels"), true)...)
		case "NamespaceTransformer":
			changes = append(changes, namespaceChanges(transformer.At("metadata", "namespace"))...)
		case "ReplacementTransformer":
			replacements = append(replacements, transformer.Get("replacements").Elements()...)
		}
	}
	for _, replacement := range replacements {
		changes = append(changes, g.replacementChanges(l, replacement)...)
	}
	for key, kind := range map[string]string{"configMapGenerator": "ConfigMap", "secretGenerator": "Secret"} {
		for _, generator := range root.Get(key).Elements() {
			if behavior := generator.Get("behavior"); behavior.Equals("merge") || behavior.Equals("replace") {
				changes = append(changes, change{kind: kind, name: textOf(generator.Get("name")), path: []string{"data", anyStep}})
			}
		}
	}
	return changes
}

func (g *graph) patchChanges(l *layer) (changes []change) {
	for _, patch := range g.patchesOf(l) {
		for _, root := range g.documents(l, patch.file, patch.text) {
			c := selecting(patch.target)
			if root.Kind == syntax.Mapping {
				if c.patch = root; patch.target.Absent() {
					c.kind, c.name = textOf(root.Get("kind")), textOf(root.At("metadata", "name"))
				}
				changes = append(changes, c)
			}
			for _, operation := range root.Elements() {
				op := textOf(operation.Get("op"))
				if op == "move" {
					changes = append(changes, change{kind: c.kind, name: c.name, path: keysOf(operation.Get("from")), removes: true})
				}
				if op != "test" {
					changes = append(changes, change{kind: c.kind, name: c.name, path: keysOf(operation.Get("path")), removes: op == "remove"})
				}
			}
		}
	}
	return changes
}

func keysOf(pointer *syntax.Node) (keys []string) {
	for _, s := range stepsOf(pointer) {
		keys = append(keys, s.key)
	}
	return keys
}

func (g *graph) replacementChanges(l *layer, entry *syntax.Node) (changes []change) {
	replacements := []*syntax.Node{entry}
	if file := textOf(entry.Get("path")); file != "" {
		for _, root := range g.documents(l, file, "") {
			replacements = append(append(replacements, root), root.Elements()...)
		}
	}
	for _, replacement := range replacements {
		for _, target := range replacement.Get("targets").Elements() {
			c := selecting(target.Get("select"))
			if target.Get("fieldPaths").Empty() {
				c.path = []string{"metadata", "name"}
				changes = append(changes, c)
			}
			for _, fieldPath := range target.Get("fieldPaths").Elements() {
				c.path = splitFieldPath(fieldPath.Text)
				changes = append(changes, c)
			}
		}
	}
	return changes
}

// splitFieldPath splits at the dots that are neither escaped nor in brackets.
func splitFieldPath(text string) (steps []string) {
	start, bracketed := 0, false
	for i := 0; i <= len(text); i++ {
		switch {
		case i == len(text), text[i] == '.' && !bracketed && (i == 0 || text[i-1] != '\\'):
			if i > start {
				steps = append(steps, strings.Trim(strings.ReplaceAll(text[start:i], `\.`, "."), "[]"))
			}
			start = i + 1
		case text[i] == '[' || text[i] == ']':
			bracketed = text[i] == '['
		}
	}
	return steps
}

// labelChanges adds labels to pod templates and, if asked, to selectors.
func labelChanges(labels *syntax.Node, selectors bool) (changes []change) {
	places := []struct{ kinds, path string }{
		{"Deployment StatefulSet DaemonSet ReplicaSet ReplicationController Job", "spec.template.metadata.labels"},
		{"CronJob", "spec.jobTemplate.spec.template.metadata.labels"},
		{"Deployment StatefulSet DaemonSet ReplicaSet", "spec.selector.matchLabels"},
		{"Service ReplicationController", "spec.selector"},
	}
	if !selectors {
		places = places[:2]
	}
	for _, label := range labels.Entries() {
		for _, place := range places {
			for kind := range strings.FieldsSeq(place.kinds) {
				changes = append(changes, change{kind: kind, path: append(strings.Split(place.path, "."), label.Key), value: textOf(label)})
			}
		}
	}
	return changes
}

func namespaceChanges(namespace *syntax.Node) []change {
	if namespace.Empty() {
		return nil
	}
	at := func(kind, path string) change {
		return change{kind: kind, path: strings.Split(path, "."), value: textOf(namespace)}
	}
	return []change{
		at("", "metadata.namespace"), at("Namespace", "metadata.name"),
		at("RoleBinding", "subjects.*.namespace"), at("ClusterRoleBinding", "subjects.*.namespace"),
		at("ValidatingWebhookConfiguration", "webhooks.*.clientConfig.service.namespace"),
		at("MutatingWebhookConfiguration", "webhooks.*.clientConfig.service.namespace"),
		at("APIService", "spec.service.namespace"),
		at("CustomResourceDefinition", "spec.conversion.webhook.clientConfig.service.namespace"),
	}
}
