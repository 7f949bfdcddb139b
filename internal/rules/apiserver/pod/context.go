package pod

import (
	"iter"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

// maxCompared bounds the mappings whose keys are looked up in one another, to keep time linear.
const maxCompared = 256

// isPod reports whether the object is a Pod itself, which has more defaults and rules than a template.
func isPod(p *rules.Pass) bool { return p.Object.Kind == "Pod" }

// containers yields the init and regular containers of a pod's spec.
func containers(spec *syntax.Node) iter.Seq[*syntax.Node] {
	return expect.Items(spec, "initContainers", "containers")
}

// Containers declares the names of a pod's init and regular containers.
func Containers(spec *syntax.Node) expect.Declared {
	var declared expect.Declared
	declared.Add(spec.Get("initContainers"), "name")
	declared.Add(spec.Get("containers"), "name")
	return declared
}

// specOf returns the pod spec around a node. Outside a pod it returns an unknown value.
func specOf(node *syntax.Node) *syntax.Node {
	for node = node.Container(); node != nil; node = node.Container() {
		if node.Kind == syntax.Mapping && node.Name() == "spec" {
			return node
		}
	}
	return &syntax.Node{}
}

// holderOf returns the mapping whose list holds an item, such as a mount's container.
func holderOf(item *syntax.Node) *syntax.Node { return item.Container().Container() }

// needs returns a check that requires the fields.
func needs(fields ...string) func(*rules.Pass, *syntax.Node) {
	return func(p *rules.Pass, node *syntax.Node) { expect.Required(p, node, fields...) }
}

// needsQualified returns a check that requires a qualified name in the field.
func needsQualified(field string) func(*rules.Pass, *syntax.Node) {
	return func(p *rules.Pass, node *syntax.Node) {
		expect.Required(p, node, field)
		expect.QualifiedName(p, node.Get(field))
	}
}
