package assist

import (
	"path"
	"slices"
	"strconv"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/syntax"
)

// maxNames bounds the objects that one completion lists, nearest first.
const maxNames = 200

// names offers the things that exist and that node may name.
func (c *cursor) names(node *syntax.Node) (found []Completion) {
	add := func(name, detail string) {
		if name != "" {
			completion := c.offer(NameCompletion, name, c.spell(name))
			completion.Detail = detail
			found = append(found, completion)
		}
	}
	switch {
	case isVolumeUse(node):
		for _, volume := range volumeNames(c.object, node) {
			add(volume.Text, "volume")
		}
		if c.inWorkspacePod(node) {
			add("share", "built-in volume")
		}
	case isPortUse(node):
		for _, port := range portNames(node) {
			add(port.Text, "container port")
		}
	case node.Key == "name" && c.inWorkspacePod(node):
		for _, name := range workspaceContainers[node.Container().Name()] {
			add(name, "built-in container")
		}
	case node.Key == "port" && c.object.Type().IsMonitor():
		for _, selected := range c.selectedBy(index.Summarize(c.object.Root, c.object.Type().Group, c.object.Kind)) {
			ports := selected.Ports
			if selected.Pod != nil {
				ports = selected.Pod.Ports
			}
			for _, port := range ports.Items {
				add(port.Name, "port of "+selected.Name)
			}
		}
	case node.Key == "targetPort":
		selector := labelsOf(c.object.Root.At("spec", "selector"))
		for _, workload := range c.Known.Index.Selected(selector, namespaceOf(c.object), c.Path).Objects {
			for _, port := range workload.Pod.Ports.Items {
				add(port.Name, "port of "+workload.Name)
				found = append(found, c.offerPort(port, workload)...)
			}
		}
	}
	for _, label := range c.labelsFor(node.Container()) {
		if label.Key == node.Key {
			add(label.Value, label.source)
		}
	}
	index.Links(c.object.Root, c.object.Type(), func(link index.Link) {
		reference, named := link.Reference(namespaceOf(c.object))
		if link.Name == node {
			for _, object := range c.Known.Index.OfType(link.Target, reference.Namespace, c.Path, maxNames) {
				add(object.NameAs(link.Target), link.Target.Kind+" in "+path.Base(object.Path))
			}
		}
		if link.Part != node || !named {
			return
		}
		for _, object := range c.Known.Index.Resolve(&reference, c.Path).Objects {
			for _, key := range object.Keys {
				add(key.Name, "key of "+object.Name)
			}
			for _, port := range object.Ports.Items {
				if link.Use == index.ByPortName {
					add(port.Name, "port of "+object.Name)
				} else {
					found = append(found, c.offerPort(port, object)...)
				}
			}
		}
	})
	return found
}

func (c *cursor) offerPort(port index.Port, owner *index.Object) []Completion {
	if port.Number == 0 || c.quoted() {
		return nil
	}
	number := strconv.Itoa(int(port.Number))
	completion := c.offer(NameCompletion, number, number)
	completion.Detail = "port of " + owner.Name
	return []Completion{completion}
}

// workspaceContainers are those that the Pulumi operator puts in every workspace pod, by list.
var workspaceContainers = map[string][]string{"containers": {"pulumi"}, "initContainers": {"fetch", "bootstrap"}}

func (c *cursor) inWorkspacePod(node *syntax.Node) bool {
	kind := c.object.Type()
	return (kind == index.Stack || kind == index.Workspace) && enclosing(node, "podTemplate") != nil
}

type knownLabel struct {
	index.Label
	source string
}

// labelsFor returns the labels that a selector, or a pod template's labels, should match.
func (c *cursor) labelsFor(mapping *syntax.Node) (labels []knownLabel) {
	if mapping == nil || mapping.Kind != syntax.Mapping {
		return nil
	}
	add := func(from index.Labels, source string) {
		for _, label := range from.Items {
			labels = append(labels, knownLabel{label, source})
		}
	}
	root := c.object.Root
	template, selector := root.At("spec", "template", "metadata", "labels"), root.At("spec", "selector", "matchLabels")
	switch {
	case mapping == selector && c.object.Type() == index.ServiceMonitor:
		for _, service := range c.Known.Index.OfType(index.Service, "", c.Path, maxNames) {
			add(service.Labels, "Service "+service.Name)
		}
	case mapping == template:
		add(labelsOf(selector), "from the selector")
	case mapping == selector && root.Get("spec").Entry("template") != nil:
		add(labelsOf(template), "from the pod template")
	case mapping == root.At("spec", "selector") ||
		mapping.Key == "matchLabels" && slices.Contains([]string{"selector", "podSelector", "labelSelector"}, mapping.Parent.Key):
		for _, workload := range c.Known.Index.Workloads(namespaceOf(c.object), c.Path, maxNames) {
			add(workload.Pod.Labels, workload.Kind+" "+workload.Name)
		}
	}
	return labels
}

func (c *cursor) labelKeys(mapping *syntax.Node) (found []Completion) {
	for _, label := range c.labelsFor(mapping) {
		if mapping.Entry(label.Key) == nil {
			completion := c.offerKey(label.Key, "", ": "+c.spell(label.Value))
			if completion.Continue {
				completion.Label, completion.Continue = label.Key+": "+label.Value, false
			}
			completion.Kind, completion.Detail = NameCompletion, label.source
			found = append(found, completion)
		}
	}
	return found
}

func labelsOf(mapping *syntax.Node) (labels index.Labels) {
	for _, entry := range mapping.Entries() {
		if value, ok := entry.Str(); ok {
			labels.Items = append(labels.Items, index.Label{Key: entry.Key, Value: value})
		}
	}
	return labels
}
