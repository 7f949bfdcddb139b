package engine

import (
	"cmp"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// FixLevel selects the fixes that may be applied without asking.
type FixLevel uint8

// The levels: only safe fixes, or unsafe ones too.
const (
	SafeFixes FixLevel = iota
	AllFixes
)

// ChooseEdits takes the first fix of each finding that level allows, leaving
// out those that touch one already taken. Checking again finds what is left.
// It returns the edits by path, in order, and how many findings they repair.
func ChooseEdits(findings []*rules.Finding, level FixLevel) (edits map[string][]syntax.Edit, repaired int) {
	edits = map[string][]syntax.Edit{}
	touches := func(edit syntax.Edit) bool {
		taken := edits[edit.Path]
		next, _ := slices.BinarySearchFunc(taken, edit.Start, func(e syntax.Edit, start int) int { return e.End - start })
		return next < len(taken) && taken[next].Start <= edit.End
	}
	for _, finding := range findings {
		choice := slices.IndexFunc(finding.Fixes, func(fix rules.Fix) bool { return fix.Safe || level == AllFixes })
		if choice < 0 || slices.ContainsFunc(finding.Fixes[choice].Edits, touches) {
			continue
		}
		repaired++
		for _, edit := range finding.Fixes[choice].Edits {
			taken := edits[edit.Path]
			place, _ := slices.BinarySearchFunc(taken, edit, func(a, b syntax.Edit) int { return cmp.Or(compareEdits(a, b), -1) })
			edits[edit.Path] = slices.Insert(taken, place, edit)
		}
	}
	return edits, repaired
}

// dropEncryptedFixes takes from the findings of a file every fix that would edit a SOPS file.
// Findings are shared with earlier results, so it replaces them by copies.
func dropEncryptedFixes(workspace files.Reader, file File, findings []*rules.Finding) {
	encrypted := map[string]bool{}
	isEncrypted := func(edit syntax.Edit) bool {
		if _, known := encrypted[edit.Path]; !known {
			text := file.Text
			if edit.Path != file.Path {
				// A file that cannot be read is not written either.
				text, _ = workspace.Read(edit.Path)
			}
			encrypted[edit.Path] = syntax.IsEncrypted(text)
		}
		return encrypted[edit.Path]
	}
	forbidden := func(fix rules.Fix) bool { return slices.ContainsFunc(fix.Edits, isEncrypted) }
	for i, finding := range findings {
		if slices.ContainsFunc(finding.Fixes, forbidden) {
			copied := *finding
			copied.Fixes = slices.DeleteFunc(slices.Clone(finding.Fixes), forbidden)
			findings[i] = &copied
		}
	}
}

// Apply returns text with edits made. Edits at one place keep their order.
func Apply(text string, edits []syntax.Edit) string {
	var edited strings.Builder
	done := 0
	for _, edit := range slices.SortedStableFunc(slices.Values(edits), compareEdits) {
		edited.WriteString(text[done:max(edit.Start, done)])
		edited.WriteString(edit.Text)
		done = max(edit.End, done)
	}
	edited.WriteString(text[done:])
	return edited.String()
}

func compareEdits(a, b syntax.Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) }
