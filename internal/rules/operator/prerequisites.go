package operator

import (
	"slices"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/syntax"
)

func (w *workspace) checkPrerequisites() {
	own, _ := w.pass.Object.Root.At("metadata", "name").Str()
	for _, prerequisite := range w.stack.Get("prerequisites").Elements() {
		name := prerequisite.Get("name")
		text, _ := name.Str()
		if text == "" || own == "" {
			continue
		}
		if text == own {
			report(w.pass, prerequisiteCycle, name, "this Stack is its own prerequisite, so it waits forever")
		} else if last, edge := w.wayBack(text, own); last != nil {
			report(w.pass, prerequisiteCycle, name, "%s in turn waits for %s, so neither ever runs; remove one prerequisite of the cycle",
				name.Show(), syntax.Quote(own)).
				SeeAt(last.Locate(edge.NameAt), "Stack %s closes the cycle here", syntax.Quote(last.Name))
		}
	}
}

// maxFollowed bounds the Stacks that are searched for one cycle.
const maxFollowed = 512

// wayBack follows prerequisites from start. If they lead back to own, it returns the Stack and the entry that close the cycle.
func (w *workspace) wayBack(start, own string) (*index.Object, *index.Reference) {
	type step struct{ name, namespace, from string }
	path := w.pass.Source.Path
	queue, seen := []step{{start, w.namespace, path}}, map[string]bool{start: true}
	for i := 0; i < min(len(queue), maxFollowed); i++ {
		found := w.index.Find(index.Stack, queue[i].namespace, queue[i].name, queue[i].from)
		if len(found.Objects) == 0 {
			continue
		}
		stack, namespace := found.Objects[0], queue[i].namespace
		if namespace == "" {
			namespace = stack.Namespace
		}
		for j := range stack.References {
			edge := &stack.References[j]
			if edge.Target != index.Stack || seen[edge.Name] ||
				len(found.Objects) > 1 && !found.All(func(o *index.Object) bool { return waitsFor(o, edge.Name) }) {
				continue
			}
			isThisStack := func(o *index.Object) bool { return o.Path == path || waitsFor(o, start) }
			if edge.Name != own {
				queue = append(queue, step{edge.Name, namespace, stack.Path})
				seen[edge.Name] = true
			} else if w.index.Find(index.Stack, namespace, own, stack.Path).All(isThisStack) {
				return stack, edge
			}
		}
	}
	return nil, nil
}

func waitsFor(stack *index.Object, name string) bool {
	return slices.ContainsFunc(stack.References, func(r index.Reference) bool { return r.Target == index.Stack && r.Name == name })
}
