package rules

import (
	"io/fs"
	"slices"
	"strings"
	"sync"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/schema"
)

// Registry is a list of sets, arranged for the walk. It is immutable.
type Registry struct {
	sets      []*Set
	structure *StructureChecks
	uses      *UseFinder
	prepare   []func(*Pass)
	readers   []Reader
	across    []func(*Reporter, *index.Index, *index.Object)
	// onType is keyed by a type's name without its package, which all versions share.
	onType map[string][]Check
	onKind map[groupKind][]Check
	onAny  []Check

	rooms sync.Pool
}

type groupKind struct{ group, kind string }

// NewRegistry arranges sets. Their order is the order in which readers are
// asked, and in which the checks on one type or kind run.
func NewRegistry(sets ...*Set) *Registry {
	r := &Registry{sets: sets, onType: map[string][]Check{}, onKind: map[groupKind][]Check{}}
	r.rooms.New = func() any { return &room{checks: map[*schema.Type][]Check{}} }
	for _, set := range sets {
		if set.Structure != nil {
			r.structure = set.Structure
		}
		if set.Uses != nil {
			r.uses = set.Uses
		}
		r.prepare = append(r.prepare, set.Prepare...)
		r.readers = append(r.readers, set.Readers...)
		r.across = append(r.across, set.Across...)
		for _, check := range set.Checks {
			if group, kind, ok := strings.Cut(check.Kind, "/"); ok {
				r.onKind[groupKind{group, kind}] = append(r.onKind[groupKind{group, kind}], check)
			} else if check.Kind == AnyKind {
				r.onAny = append(r.onAny, check)
			} else {
				r.onType[bareName(check.Type)] = append(r.onType[bareName(check.Type)], check)
			}
		}
	}
	return r
}

func bareName(typeName string) string { return typeName[strings.LastIndexByte(typeName, '.')+1:] }

// checksOn returns the checks on a built-in type.
func (r *Registry) checksOn(typeName string) []Check {
	return slices.DeleteFunc(slices.Clone(r.onType[bareName(typeName)]), func(check Check) bool { return !check.Covers(typeName) })
}

// Covers reports whether a check on a type applies to the named type.
func (c Check) Covers(typeName string) bool {
	if c.Type == typeName {
		return true
	}
	group, name, anyVersion := strings.Cut(c.Type, "*")
	return anyVersion && strings.HasPrefix(typeName, group) && strings.HasSuffix(typeName, name)
}

// Checks returns every check.
func (r *Registry) Checks() (all []Check) {
	for _, set := range r.sets {
		all = append(all, set.Checks...)
	}
	return all
}

// Rules returns every rule, sorted by id.
func (r *Registry) Rules() (all []*Rule) {
	for _, set := range r.sets {
		all = append(all, set.Rules...)
	}
	slices.SortFunc(all, func(a, b *Rule) int { return strings.Compare(a.ID, b.ID) })
	return all
}

// Rule returns the rule with an id, or nil.
func (r *Registry) Rule(id string) *Rule {
	_, rule := r.find(id)
	return rule
}

// Page returns a rule's page in Markdown, or "".
func (r *Registry) Page(id string) string {
	set, _ := r.find(id)
	if set == nil || set.Pages == nil {
		return ""
	}
	page, _ := fs.ReadFile(set.Pages, "pages/"+id+".md")
	return string(page)
}

// Summary returns the sentence that opens a rule's page.
func (r *Registry) Summary(id string) string {
	_, body, _ := strings.Cut(r.Page(id), "\n\n")
	summary, _, _ := strings.Cut(body, "\n\n")
	return strings.Join(strings.Fields(summary), " ")
}

// NearestRule returns the id that text is most likely a slip for, or "".
func (r *Registry) NearestRule(text string) string {
	var ids []string
	for _, rule := range r.Rules() {
		ids = append(ids, rule.ID)
	}
	if first, rest, found := strings.Cut(text, "-"); found && slices.Contains(ids, rest+"-"+first) {
		return rest + "-" + first
	}
	return Nearest(text, ids)
}

func (r *Registry) find(id string) (*Set, *Rule) {
	for _, set := range r.sets {
		for _, rule := range set.Rules {
			if rule.ID == id {
				return set, rule
			}
		}
	}
	return nil, nil
}

// Claim offers a file to the readers, and returns nil if none wants it.
func (r *Registry) Claim(input *Input) *Unit {
	input.Registry = r
	for _, read := range r.readers {
		if unit := read(input); unit != nil {
			return unit
		}
	}
	return nil
}

// Across checks summaries against the index.
func (r *Registry) Across(workspace *index.Index, summaries []*index.Object) []*Finding {
	var reporter Reporter
	for _, summary := range summaries {
		before := len(reporter.findings)
		for _, check := range r.across {
			check(&reporter, workspace, summary)
		}
		for _, finding := range reporter.findings[before:] {
			finding.Object = summary.Kind + "/" + summary.Namespace + "/" + summary.Name
		}
	}
	return reporter.findings
}
