package references

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

const (
	// maxListed bounds the keys or ports that a message spells out.
	maxListed = 6
	// maxCompared bounds the names that are searched for a suggestion.
	maxCompared = 256
)

// first picks among equally near objects by place, so that a report does not
// depend on the order in which files were indexed.
func first(objects []*index.Object) *index.Object {
	return slices.MinFunc(objects, func(a, b *index.Object) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), a.Locate(a.NameAt).Start-b.Locate(b.NameAt).Start)
	})
}

// asNear reports whether a is at least as near to a file as b is.
func asNear(from string, a, b *index.Object) bool {
	return index.Nearness(from, a.Path) >= index.Nearness(from, b.Path)
}

func describe(o *index.Object) string {
	if o.Name == "" {
		return "the " + o.Kind
	}
	return o.Kind + " " + syntax.Quote(o.Name)
}

func definedAt(o *index.Object) rules.Related {
	return rules.Related{Location: o.Locate(o.NameAt), Message: describe(o) + " is defined here"}
}

// advise offers the suggestion, or else lists what there is.
func advise(suggestion string, existing []string) string {
	switch {
	case suggestion != "":
		return "did you mean " + syntax.Quote(suggestion) + "?"
	case len(existing) == 0:
		return "it declares none"
	case len(existing) > maxListed:
		return "it has " + strings.Join(existing[:maxListed], ", ") + " and more"
	}
	return "it has " + strings.Join(existing, ", ")
}

func quoted(names []string) []string {
	shown := make([]string, min(len(names), maxListed+1))
	for i := range shown {
		shown[i] = syntax.Quote(names[i])
	}
	return shown
}

func portNames(ports index.Ports) []string {
	var names []string
	for _, port := range ports.Items {
		if port.Name != "" {
			names = append(names, port.Name)
		}
	}
	return names
}

func portList(ports index.Ports) []string {
	shown := make([]string, min(len(ports.Items), maxListed+1))
	for i := range shown {
		shown[i] = strconv.Itoa(int(ports.Items[i].Number))
		if ports.Items[i].Name != "" {
			shown[i] += " (" + syntax.Quote(ports.Items[i].Name) + ")"
		}
	}
	return shown
}
