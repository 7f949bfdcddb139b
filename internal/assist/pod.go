package assist

import (
	"slices"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// The names within a pod are recognised by their keys, so that the pods of
// custom resources and half-written ones have them too.

func isVolumeUse(node *syntax.Node) bool {
	list := node.Container().Name()
	return node.Key == "name" && (list == "volumeMounts" || list == "volumeDevices")
}

// volumeNames returns the names of the volumes that a node's pod can mount.
func volumeNames(object *rules.Object, node *syntax.Node) []*syntax.Node {
	names := stringsAt(items(podOf(object, node).Entry("volumes")), "name")
	return append(names, stringsAt(items(object.Root.At("spec", "volumeClaimTemplates")), "metadata", "name")...)
}

// podOf returns the pod spec around a node, or else the object's own.
func podOf(object *rules.Object, node *syntax.Node) *syntax.Node {
	if pod := enclosing(node, "containers", "initContainers"); pod != nil {
		return pod
	}
	return object.Root.At("spec", "template", "spec")
}

func isPortUse(node *syntax.Node) bool {
	action := node.Container().Name()
	return node.Key == "port" && (action == "httpGet" || action == "tcpSocket")
}

// containerOf returns the container around a node, or nil.
func containerOf(node *syntax.Node) *syntax.Node {
	for ; node != nil; node = node.Parent {
		list := node.Container()
		if list != nil && list.Kind == syntax.List && slices.Contains([]string{"containers", "initContainers"}, list.Name()) {
			return node
		}
	}
	return nil
}

// portNames returns the names of the ports of the container around a node.
func portNames(node *syntax.Node) []*syntax.Node {
	return stringsAt(items(containerOf(node).Entry("ports")), "name")
}

func stringsAt(mappings []*syntax.Node, keys ...string) (found []*syntax.Node) {
	for _, mapping := range mappings {
		if value := mapping.At(keys...); value.Filled() && value.Kind == syntax.String {
			found = append(found, value)
		}
	}
	return found
}
