package references

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// nearMiss is a workload whose pods have all but one pair of a selector.
type nearMiss struct {
	workload *index.Object
	// wanted is that pair, and actual is the pods' label in its place, if any.
	wanted, actual *index.Label
}

// neighbours is how many nearby workloads a selector that matches nothing is compared with.
const neighbours = 48

func checkSelector(r *rules.Reporter, x *index.Index, service *index.Object) {
	var best nearMiss
	for _, workload := range candidates(x, service) {
		miss, near := compare(service, workload)
		if near && (best.workload == nil || miss.outranks(best, service)) && miss.isMeant(x, service) {
			best = miss
		}
	}
	if best.workload == nil || mayBeOutdone(x, service, best.workload) {
		return
	}
	wanted, actual := best.wanted, best.actual
	at, has := wanted.KeyAt, "no such label"
	mismatch := &Mismatch{Related: definedAt(best.workload)}
	if actual != nil {
		has, mismatch.Suggestion = pair(actual), actual.Key
		mismatch.Related = rules.Related{Location: best.workload.Locate(actual.ValueAt), Message: "the pods' label is here"}
		if actual.Key == wanted.Key {
			at, mismatch.Suggestion = wanted.ValueAt, actual.Value
		}
	}
	mismatch.Message = fmt.Sprintf("selector requires %s but %s has %s, so this %s selects no pods in these files",
		pair(wanted), describePods(best.workload), has, service.Kind)
	report(r, selectorNearMiss, service, at, mismatch)
}

func describePods(workload *index.Object) string {
	if workload.Kind == "Pod" {
		return describe(workload)
	}
	return "the pod template of " + describe(workload)
}

func pair(label *index.Label) string { return syntax.Quote(label.Key + "=" + label.Value) }

// candidates returns the nearest workloads, and those that share a name with the Service.
func candidates(x *index.Index, service *index.Object) []*index.Object {
	found := x.Workloads(service.Namespace, service.Path, neighbours)
	if len(found) == neighbours {
		found = append(found, namesakes(x, service)...)
	}
	return found
}

func namesakes(x *index.Index, service *index.Object) (found []*index.Object) {
	for _, kind := range [...]string{"Deployment", "StatefulSet", "DaemonSet"} {
		found = append(found, x.Find(index.Type{Group: "apps", Kind: kind}, service.Namespace, service.Name, service.Path).Objects...)
	}
	return found
}

func compare(service, workload *index.Object) (nearMiss, bool) {
	miss := nearMiss{workload: workload}
	// The controller of a custom workload may add any label.
	if workload.Pod == nil || workload.Pod.Labels.Open || strings.Contains(workload.Group, ".") {
		return miss, false
	}
	labels := workload.Pod.Labels
	for i := range service.Selector.Items {
		wanted := &service.Selector.Items[i]
		actual := labels.Get(wanted.Key)
		switch {
		case actual != nil && actual.Value == wanted.Value:
			continue
		case miss.wanted != nil || actual == nil && isAddedLater(wanted.Key):
			return miss, false
		}
		miss.wanted, miss.actual = wanted, actual
	}
	if miss.wanted != nil && miss.actual == nil {
		for i, label := range labels.Items {
			if label.Value == miss.wanted.Value && service.Selector.Get(label.Key) == nil &&
				(miss.actual == nil || looksAlike(label.Key, miss.wanted.Key)) {
				miss.actual = &labels.Items[i]
			}
		}
	}
	return miss, miss.wanted != nil
}

// isAddedLater knows the labels that controllers and leader elections put on running pods.
func isAddedLater(key string) bool {
	key = strings.ToLower(key)
	for _, part := range [...]string{
		"pod-name", "pod-index", "hash", "job-name", "controller", "role", "leader", "master", "primary", "active", "ready",
	} {
		if strings.Contains(key, part) {
			return true
		}
	}
	return false
}

// isMeant weighs the evidence that the Service is for this workload. Pods that
// another Service selects are accounted for, unless the difference is a typo.
func (m nearMiss) isMeant(x *index.Index, service *index.Object) bool {
	sameName := m.workload.Name == service.Name && service.Name != ""
	together := index.Together(service.Path, m.workload.Path)
	if m.isTypo() && (together || sameName || len(service.Selector.Items) > 1) {
		return true
	}
	related := together && (sameName || m.servesPorts(service) && (len(service.Selector.Items) > 1 || isOnlyPair(x, service, m.workload)))
	return related && !slices.ContainsFunc(x.NearestSelecting(m.workload, service.Type), func(o *index.Object) bool {
		return asNear(m.workload.Path, o, service)
	})
}

// isOnlyPair reports whether no other Service or workload is as near to these two as they are to each other.
func isOnlyPair(x *index.Index, service, workload *index.Object) bool {
	isRival := func(o *index.Object) bool {
		return o.Summary != service.Summary && o.Summary != workload.Summary && !o.Alias && asNear(service.Path, o, workload)
	}
	return !slices.ContainsFunc(x.Workloads("", service.Path, 2), isRival) &&
		!slices.ContainsFunc(x.OfType(index.Service, "", service.Path, 2), isRival)
}

func (m nearMiss) isTypo() bool {
	return m.actual != nil && looksAlike(m.wanted.Key, m.actual.Key) && looksAlike(m.wanted.Value, m.actual.Value)
}

// looksAlike allows for letter case and separators, and for one typo outside the digits.
// Of words as short as "api" and "app", only a swap is telling.
func looksAlike(a, b string) bool {
	if a == b {
		return true
	}
	a, b = fold(a), fold(b)
	if a == b || min(len(a), len(b)) < 3 {
		return a == b
	}
	const padding = "~~" // labels cannot hold it, and it brings short words up to the length that IsSlip wants
	swapped := a[0] == b[0] && a[1] == b[2] && a[2] == b[1] || a[0] == b[1] && a[1] == b[0] && a[2] == b[2]
	return index.IsTypo(a+padding, b+padding) && (len(a) > 3 || len(b) > 3 || swapped)
}

func fold(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}

func (m nearMiss) servesPorts(service *index.Object) bool {
	ports := m.workload.Pod.Ports
	return slices.ContainsFunc(service.Ports.Items, func(port index.Port) bool {
		return port.TargetName != "" && ports.Named(port.TargetName) != nil ||
			port.TargetNumber != 0 && ports.Numbered(port.TargetNumber) != nil
	})
}

func (m nearMiss) outranks(other nearMiss, service *index.Object) bool {
	if m.isTypo() != other.isTypo() {
		return m.isTypo()
	}
	if named := m.workload.Name == service.Name; named != (other.workload.Name == service.Name) {
		return named
	}
	return !asNear(service.Path, other.workload, m.workload)
}
