package rules

import (
	"cmp"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// Mistake is the key by which findings are deduplicated.
type Mistake struct {
	at   syntax.Location
	rule *Rule
	// detail is set where one place may have several findings of one rule.
	detail string
}

// Mistake returns the key that the finding shares with its duplicates.
func (f *Finding) Mistake() Mistake {
	mistake := Mistake{at: f.Location, rule: f.Rule}
	switch {
	case f.Rule == MissingField:
		mistake.detail = f.Field[strings.LastIndexByte(f.Field, '.')+1:]
	case f.Group == Cluster, f.Rule.HasManyCauses:
		mistake.detail = f.Message
	}
	return mistake
}

// Distinct sorts findings into source order and drops the duplicates, in place.
func Distinct(findings []*Finding) []*Finding {
	slices.SortStableFunc(findings, func(a, b *Finding) int {
		return cmp.Or(strings.Compare(a.Location.Path, b.Location.Path), a.Location.Start-b.Location.Start,
			strings.Compare(a.Rule.ID, b.Rule.ID), cmp.Compare(a.Severity, b.Severity), strings.Compare(a.Message, b.Message))
	})
	seen := make(map[Mistake]bool, len(findings))
	return slices.DeleteFunc(findings, func(f *Finding) bool {
		repeated := seen[f.Mistake()]
		seen[f.Mistake()] = true
		return repeated
	})
}

// dedupe leaves one finding for each mistake. Text that is used in several
// places is reported once where it is written; if it is wrong only where an
// alias puts it, the finding moves to that alias.
func dedupe(findings []*Finding) []*Finding {
	if len(findings) == 0 {
		return nil
	}
	seen := map[Mistake]bool{}
	var settled, aliased []*Finding
	for _, f := range findings {
		if aliasOf(f).Path != "" {
			aliased = append(aliased, f)
		} else if id := f.Mistake(); !seen[id] {
			seen[id], f.node = true, nil
			settled = append(settled, f)
		}
	}
	for _, f := range aliased {
		if seen[f.Mistake()] && f.Group != Operator {
			continue
		}
		f.SeeAt(f.Location, "the value is written here")
		f.Location, f.Fixes = aliasOf(f), nil
		if id := f.Mistake(); !seen[id] {
			seen[id], f.node = true, nil
			settled = append(settled, f)
		}
	}
	return settled
}

// aliasOf returns the outermost alias through which a finding's text was reached, if any.
func aliasOf(f *Finding) (alias syntax.Location) {
	for n := f.node; n != nil; n = n.Parent {
		if !n.IsAlias() {
			continue
		}
		if ownKey := !n.Is(syntax.Merged) && n.KeySpan.Location() == f.Location; !ownKey {
			alias = n.Extra.Alias.Location()
		}
	}
	return alias
}
