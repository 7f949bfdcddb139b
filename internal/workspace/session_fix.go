package workspace

import (
	"context"
	"slices"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// FixAll returns the edits that apply every safe fix within an open file,
// those that only an earlier one uncovers included.
func (s *Session) FixAll(ctx context.Context, verdict Verdict) []syntax.Edit {
	file, findings := verdict.Report.File, verdict.Findings
	editsOthers := func(finding *rules.Finding) bool {
		return slices.ContainsFunc(pathsOfFixes(finding), func(path string) bool { return path != file.Path })
	}
	kept := []keptText{{length: len(file.Text)}}
	// Only targets can say whether a finding on a file that they build is true, and they have not seen the fixed text.
	unconfirmed := map[string]bool{}
	for _, finding := range verdict.Report.Findings {
		if verdict.Report.Built && !slices.ContainsFunc(findings, func(shown *rules.Finding) bool {
			return shown.Mistake() == finding.Mistake() && shown.Message == finding.Message
		}) {
			unconfirmed[finding.Object] = true
		}
	}
	known := verdict.Snapshot.Known
	var result *engine.Result
	for range maxRounds {
		edits, repaired := engine.ChooseEdits(slices.DeleteFunc(slices.Clone(findings), editsOthers), engine.SafeFixes)
		if repaired == 0 || ctx.Err() != nil {
			break
		}
		file.Text, kept = engine.Apply(file.Text, edits[file.Path]), surviving(kept, edits[file.Path])
		result = verdict.Snapshot.Workspace.Engine(file.Path).Read(ctx, known, file, result)
		// The index has not seen this text, so its places in the file are out of date.
		findings = slices.DeleteFunc(s.shownOf(result.LinkAlone(ctx, known), verdict.Snapshot), func(finding *rules.Finding) bool {
			return finding.Group == rules.References || unconfirmed[finding.Object]
		})
	}

	var edits []syntax.Edit
	was, is := 0, 0
	for _, next := range append(kept, keptText{was: len(verdict.Report.Text), is: len(file.Text)}) {
		if next.was > was || next.is > is {
			edits = append(edits, syntax.Edit{Location: syntax.Location{Path: file.Path, Start: was, End: next.was}, Text: file.Text[is:next.is]})
		}
		was, is = next.was+next.length, next.is+next.length
	}
	return edits
}

// shownOf returns the findings of a report that its file's comments, settings and baseline leave.
func (s *Session) shownOf(report *engine.Report, snapshot *Snapshot) []*rules.Finding {
	ledger := engine.NewLedger(snapshot.Known, snapshot.Workspace.choices, s.disk.RootOf)
	ledger.Put(report.Path, report)
	text := &engine.Text{Content: report.Text, Masked: ledger.Masked(report.Path)}
	return snapshot.Workspace.baselineOf(snapshot.Known.Files, report.Path).unknown(text, ledger.In(report.Path))
}

// keptText is a stretch that no edit has touched: where it was at first, and where it is now.
type keptText struct{ was, is, length int }

// surviving returns what is left of kept after edits, which are in order and do not overlap.
func surviving(kept []keptText, edits []syntax.Edit) (left []keptText) {
	shift := 0
	for _, stretch := range kept {
		for from, end := stretch.is, stretch.is+stretch.length; from < end; {
			until := end
			if len(edits) > 0 {
				until = min(end, edits[0].Start)
			}
			if from < until {
				left = append(left, keptText{stretch.was + from - stretch.is, from + shift, until - from})
			}
			if until == end || edits[0].End > end {
				break
			}
			from, shift = max(from, edits[0].End), shift+len(edits[0].Text)-(edits[0].End-edits[0].Start)
			edits = edits[1:]
		}
	}
	return left
}
