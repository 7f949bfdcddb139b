package rules

import "pulumi-k8s-lsp/internal/syntax"

// settle leaves one finding for each mistake. Text that is used in several
// places is reported once where it is written; if it is wrong only where an
// alias puts it, the finding moves to that alias.
func settle(findings []*Finding) []*Finding {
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
