package rules

import (
	"io/fs"
	"slices"
	"strings"
)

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

// NearestRule returns the id that text is most likely a typo of, or "".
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
