package index

import "hash/maphash"

var seed = maphash.MakeSeed()

// table is a way of finding objects.
type table uint8

const (
	byKind         table = iota // kind
	byName                      // kind, name
	byFullName                  // kind, name, namespace
	byHead                      // kind, the name's first half and length
	byTail                      // kind, the name's last half and length
	byPodLabel                  // key, value
	byServiceLabel              // key, value
	bySelector                  // key and value of the selector's first pair
	byTarget                    // kind and name that is referred to
	bySubject                   // the same, from bindings
	allWorkloads                // no terms
	openWorkloads
)

func termOf(t table, first, second string, number int) uint64 {
	const odd = 0x9e3779b97f4a7c15
	return (maphash.String(seed, first)*odd+maphash.String(seed, second))*odd + uint64(number)<<8 + uint64(t)
}

func fullName(kind, name, namespace string) uint64 {
	return within(termOf(byFullName, kind, name, 0), namespace)
}

// within narrows a term to a namespace.
func within(term uint64, namespace string) uint64 {
	return term ^ maphash.String(seed, namespace) ^ 1<<63
}

// appendTerms appends each term that finds the object, some perhaps twice.
func appendTerms(terms []uint64, o *Object) []uint64 {
	visit := func(term uint64) { terms = append(terms, term) }
	nameTerms(o, o.Kind, o.Name, visit)
	if o.MadeName != "" {
		nameTerms(o, o.Makes.Kind, o.MadeName, visit)
	}
	if o.Type == Service {
		for _, label := range o.Labels.Items {
			visit(termOf(byServiceLabel, label.Key, label.Value, 0))
		}
	}
	if o.Pod != nil {
		visit(termOf(allWorkloads, "", "", 0))
		if o.Pod.Labels.Open {
			visit(termOf(openWorkloads, "", "", 0))
		}
		for _, label := range o.Pod.Labels.Items {
			visit(termOf(byPodLabel, label.Key, label.Value, 0))
		}
	}
	if selector := o.Selector.Items; len(selector) > 0 {
		visit(termOf(bySelector, selector[0].Key, selector[0].Value, 0))
	}
	reverse := byTarget
	if o.Type == RoleBinding || o.Type == ClusterRoleBinding {
		reverse = bySubject
	}
	for i := range o.References {
		if reference := &o.References[i]; !reference.Repeat || reference.Target == MeshHost {
			term := termOf(reverse, reference.Target.Kind, reference.Name, 0)
			visit(term)
			// Each namespace has its own "default" account, and often a binding of it.
			if reverse == bySubject {
				visit(within(term, reference.Namespace))
			}
		}
	}
	return terms
}

func nameTerms(o *Object, kind, name string, visit func(uint64)) {
	visit(termOf(byKind, kind, "", 0))
	visit(termOf(byName, kind, name, 0))
	if o.Copied {
		visit(fullName(kind, name, ""))
	} else {
		visit(fullName(kind, name, o.Namespace))
	}
	if len(name) >= shortestTypo {
		head, tail := halves(kind, name, len(name))
		visit(head)
		visit(tail)
	}
}

// halves returns the terms for the ends of a name, were it of the given
// length. They leave a gap, so that one edit or swap spoils at most one.
func halves(kind, name string, length int) (head, tail uint64) {
	half := (length - 1) / 2
	return termOf(byHead, kind, name[:half], length), termOf(byTail, kind, name[len(name)-half:], length)
}
