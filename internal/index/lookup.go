package index

import (
	"math"
	"slices"
	"strings"
)

// In every look-up, from is the path of the file that asks, and a namespace of "" matches any.

// Find returns the nearest objects that answer to a name.
func (x *Index) Find(target Type, namespace, name, from string) Candidates {
	if name == "" {
		return Candidates{}
	}
	test := func(o *Object) bool { return o.NameAs(target) == name && o.In(namespace) }
	if namespace == "" {
		return x.nearest(from, test, termOf(byName, target.Kind, name, 0))
	}
	return x.nearest(from, test, fullName(target.Kind, name, namespace), fullName(target.Kind, name, ""))
}

// Resolve returns the nearest objects that a reference may mean.
func (x *Index) Resolve(reference *Reference, from string) Candidates {
	return x.Find(reference.Target, reference.Namespace, reference.Name, from)
}

// Similar returns the nearest objects whose name is one typo away from name.
func (x *Index) Similar(target Type, namespace, name, from string) Candidates {
	if len(name) < shortestTypo {
		return Candidates{}
	}
	var terms [6]uint64
	for i := range 3 {
		terms[2*i], terms[2*i+1] = halves(target.Kind, name, len(name)-1+i)
	}
	return x.nearest(from, func(o *Object) bool { return IsTypo(name, o.NameAs(target)) && o.In(namespace) }, terms[:]...)
}

// Unnamed returns the nearest objects whose name is unknown, and so may be any.
func (x *Index) Unnamed(target Type, namespace, from string) Candidates {
	return x.nearest(from, func(o *Object) bool { return o.Type == target && o.Name == "" && o.In(namespace) },
		termOf(byName, target.Kind, "", 0))
}

// Twins returns the objects of the same file, type, namespace and name as this one, itself included.
// A target has none, since its build refuses them.
func (x *Index) Twins(object *Object) (twins []*Object) {
	if x.outer != nil {
		return nil
	}
	x.lockLists()
	defer x.mu.RUnlock()
	collect := func(e *entry, _ int) bool {
		if o := e.object; e.path == object.Path && o.Name == object.Name && o.Type == object.Type && o.Namespace == object.Namespace {
			twins = append(twins, o)
		}
		return e.path == object.Path && len(twins) < crowd
	}
	const fewEnoughToCompare = 16
	if own := x.byFile[object.Path]; len(own) <= fewEnoughToCompare {
		for _, e := range own {
			collect(e, 0)
		}
	} else if object.Copied {
		outward(x.under(fullName(object.Kind, object.Name, "")), object.Path, collect)
	} else {
		outward(x.under(fullName(object.Kind, object.Name, object.Namespace)), object.Path, collect)
	}
	return twins
}

// OfType returns up to limit objects that answer to a type, nearest first. See NameAs.
func (x *Index) OfType(target Type, namespace, from string, limit int) []*Object {
	return x.around(termOf(byKind, target.Kind, "", 0), from, limit,
		func(o *Object) bool { return o.NameAs(target) != "" && o.In(namespace) })
}

// Groups returns the groups of the nearest objects of a kind.
func (x *Index) Groups(kind, from string) (groups []string) {
	for _, o := range x.around(termOf(byKind, kind, "", 0), from, crowd, func(o *Object) bool { return o.Kind == kind }) {
		if !slices.Contains(groups, o.Group) {
			groups = append(groups, o.Group)
		}
	}
	return groups
}

// Workloads returns up to limit objects that have pods, nearest first.
func (x *Index) Workloads(namespace, from string, limit int) []*Object {
	return x.around(termOf(allWorkloads, "", "", 0), from, limit, func(o *Object) bool { return o.Pod != nil && o.In(namespace) })
}

// Selected returns the nearest workloads whose pods have every known pair of a selector.
func (x *Index) Selected(selector Labels, namespace, from string) Candidates {
	return x.SelectedIf(selector, namespace, from, func(*Object) bool { return true })
}

// SelectedIf is Selected among the workloads that pass a test, which must not use the index.
func (x *Index) SelectedIf(selector Labels, namespace, from string, test func(*Object) bool) Candidates {
	return x.labelled(byPodLabel, selector, from, func(o *Object) bool {
		return o.Pod != nil && o.In(namespace) && o.Pod.Labels.satisfy(selector) && test(o)
	})
}

// Monitored returns the nearest Services, or for a PodMonitor workloads, that have a monitor's labels and pass a test.
func (x *Index) Monitored(monitor *Object, test func(*Object) bool) Candidates {
	if monitor.Type == PodMonitor {
		return x.SelectedIf(monitor.Selector, "", monitor.Path, test)
	}
	return x.labelled(byServiceLabel, monitor.Selector, monitor.Path, func(o *Object) bool {
		return o.Type == Service && o.Labels.satisfy(monitor.Selector) && test(o)
	})
}

// labelled searches a table under the selector's rarest pair.
func (x *Index) labelled(t table, selector Labels, from string, test func(*Object) bool) Candidates {
	if len(selector.Items) == 0 {
		return Candidates{}
	}
	rarest, fewest := uint64(0), math.MaxInt
	x.lockLists()
	for _, label := range selector.Items {
		if term := termOf(t, label.Key, label.Value, 0); len(x.under(term)) < fewest {
			rarest, fewest = term, len(x.under(term))
		}
	}
	x.mu.RUnlock()
	return x.nearest(from, test, rarest)
}

// Unlabelled returns the nearest workloads whose pod labels are partly unknown.
func (x *Index) Unlabelled(namespace, from string) Candidates {
	return x.nearest(from, func(o *Object) bool { return o.Pod != nil && o.Pod.Labels.Open && o.In(namespace) },
		termOf(openWorkloads, "", "", 0))
}

// Selecting returns up to limit objects whose selector the workload's pods satisfy.
func (x *Index) Selecting(workload *Object, limit int) []*Object {
	if workload.Pod == nil {
		return nil
	}
	return x.selecting(workload, workload.Pod.Labels, limit, func(o *Object) bool { return o.Type != ServiceMonitor })
}

// NearestSelecting returns, for each label of a workload's pods, the nearest object of a type that selects them by it.
func (x *Index) NearestSelecting(workload *Object, t Type) (found []*Object) {
	for _, label := range workload.Pod.Labels.Items {
		found = append(found, x.around(termOf(bySelector, label.Key, label.Value, 0), workload.Path, 1, func(o *Object) bool {
			return o.Type == t && o.SelectsIn(workload.Namespace) && workload.Pod.Labels.satisfy(o.Selector)
		})...)
	}
	return found
}

// Monitoring returns up to limit ServiceMonitors that select a Service.
func (x *Index) Monitoring(service *Object, limit int) []*Object {
	return x.selecting(service, service.Labels, limit, func(o *Object) bool { return o.Type == ServiceMonitor })
}

func (x *Index) selecting(selected *Object, labels Labels, limit int, test func(*Object) bool) (found []*Object) {
	for _, label := range labels.Items {
		if len(found) < limit {
			found = append(found, x.around(termOf(bySelector, label.Key, label.Value, 0), selected.Path, limit-len(found),
				func(o *Object) bool { return test(o) && o.SelectsIn(selected.Namespace) && labels.satisfy(o.Selector) })...)
		}
	}
	return found
}

// Mention is a reference together with the object that makes it.
type Mention struct {
	From *Object
	*Reference
}

// Mentions returns every reference to a name, whichever object of that name it means.
func (x *Index) Mentions(target Type, namespace, name, from string) []Mention {
	return append(x.mentions(termOf(byTarget, target.Kind, name, 0), from, func(r *Reference) bool {
		return r.Name == name && r.Target == target && (namespace == "" || r.Namespace == "" || r.Namespace == namespace)
	}), x.Bindings(target, namespace, name, from)...)
}

// Bindings returns the mentions that RoleBindings and ClusterRoleBindings make of
// a role or subject. The name "" finds those whose subjects are partly unknown.
func (x *Index) Bindings(target Type, namespace, name, from string) []Mention {
	term := termOf(bySubject, target.Kind, name, 0)
	if namespace == "" {
		return x.mentions(term, from, func(r *Reference) bool { return r.Name == name && r.Target == target })
	}
	var found []Mention
	for _, written := range [...]string{namespace, ""} {
		found = append(found, x.mentions(within(term, written), from, func(r *Reference) bool {
			return r.Name == name && r.Target == target && r.Namespace == written
		})...)
	}
	return found
}

func (x *Index) mentions(term uint64, from string, test func(*Reference) bool) (found []Mention) {
	x.lockLists()
	outward(x.under(term), from, func(e *entry, _ int) bool {
		for i := range e.object.References {
			if r := &e.object.References[i]; test(r) && !x.hides(e) {
				found = append(found, Mention{x.take(e), r})
			}
		}
		return true
	})
	x.mu.RUnlock()
	if x.outer != nil {
		found = append(found, x.outer.mentions(term, from, test)...)
	}
	return found
}

// Referrers returns the references that mean this object, and not a nearer one of the same name.
func (x *Index) Referrers(object *Object) []Mention { return x.ReferrersAs(object, object.Type) }

// ReferrersAs is Referrers for the object as one of the types that it answers to.
func (x *Index) ReferrersAs(object *Object, target Type) []Mention {
	name := object.NameAs(target)
	if name == "" {
		return nil
	}
	return slices.DeleteFunc(x.Mentions(target, object.Namespace, name, object.Path), func(m Mention) bool {
		nearest := x.Resolve(m.Reference, m.From.Path).Objects
		return len(nearest) > 0 && Nearness(m.From.Path, nearest[0].Path) > Nearness(m.From.Path, object.Path)
	})
}

// shortestTypo is the length from which two names one edit apart are unlikely both to be meant.
const shortestTypo = 5

// IsTypo reports whether two names of five or more characters are one edit or
// swap apart. Names that differ only in digits are siblings, not typos.
func IsTypo(a, b string) bool {
	if len(a) < len(b) {
		a, b = b, a
	}
	if len(b) < shortestTypo || len(a) > len(b)+1 {
		return false
	}
	for b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	swapped := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	notDigit := func(r rune) bool { return !isDigit(r) }
	return (len(a) == 1 || swapped) && (strings.ContainsFunc(a, notDigit) || strings.ContainsFunc(b, notDigit))
}
