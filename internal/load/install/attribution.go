package install

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/load/helm"
	"pulumi-k8s-lsp/internal/load/helm/gotemplate"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/conform"
	"pulumi-k8s-lsp/internal/rules/structure"
	"pulumi-k8s-lsp/internal/syntax"
)

// attribution separates the installer's mistakes from the chart's own.
type attribution struct {
	*Checker
	install *rules.Install
	// bare is the chart with none of the installer's values.
	bare   helm.Install
	target *load.Target
	// values are the installer's as one layer, and given the files in which they are written.
	values *syntax.Node
	given  []string
	// own holds the errors that the chart has without those values. It is filled on first use.
	own map[rules.Mistake]bool
}

// installerFindings returns the findings that the installer can fix, each moved to the installer's text.
func (b *attribution) installerFindings(findings []*rules.Finding) (kept []*rules.Finding) {
	isExplained := false
	for _, finding := range findings {
		if b.moveToValue(finding) && b.holds(finding) {
			kept = append(kept, finding)
			isExplained = isExplained || finding.IsError()
		}
	}
	if !isExplained {
		if whole := b.onWhole(findings); whole != nil {
			kept = append(kept, whole)
		}
	}
	for _, finding := range kept {
		finding.Built = nil
		finding.Object = strings.ReplaceAll(finding.Object, gotemplate.Random, "")
		finding.Related = slices.DeleteFunc(finding.Related, func(related rules.Related) bool {
			return helm.IsArchived(related.Location.Path)
		})
		finding.Fixes = slices.DeleteFunc(finding.Fixes, func(fix rules.Fix) bool {
			return slices.ContainsFunc(fix.Edits, func(edit syntax.Edit) bool { return !b.isGiven(edit.Location) })
		})
	}
	return kept
}

func (b *attribution) isGiven(at syntax.Location) bool { return slices.Contains(b.given, at.Path) }

// moveToValue reports whether a given value takes part in a finding, and puts the finding there.
func (b *attribution) moveToValue(finding *rules.Finding) bool {
	if b.isGiven(finding.Location) {
		return true
	}
	i := slices.IndexFunc(finding.Related, func(related rules.Related) bool { return b.isGiven(related.Location) })
	if i < 0 {
		return b.moveToNamesake(finding)
	}
	former := finding.Location
	finding.Location, finding.Fixes = finding.Related[i].Location, nil
	finding.Related = slices.Delete(finding.Related, i, i+1)
	if advice := "; add `| quote`"; strings.HasSuffix(finding.Message, advice) {
		finding.Message = strings.TrimSuffix(finding.Message, advice) + "; the chart prints this value without quotes"
	}
	finding.SeeAt(former, "the chart uses it here")
	return true
}

// moveToNamesake finds the value of an error by its path, for a chart that has lost track of it by copying or encoding it.
// It takes one with the same key, and either the same holder or the very text that the message quotes.
func (b *attribution) moveToNamesake(finding *rules.Finding) bool {
	steps := strings.Split(finding.Field, ".")
	if finding.Severity != rules.Error || len(steps) < 2 || finding.Rule == rules.MissingField {
		return false
	}
	isOnKey := finding.Rule == structure.UnknownField || finding.Rule == structure.MisplacedField
	var found []*syntax.Node
	b.values.Visit(func(n *syntax.Node) {
		if n.Key != steps[len(steps)-1] || !b.isGiven(n.KeySpan.Location()) {
			return
		}
		holder, _, _ := strings.Cut(steps[len(steps)-2], "[")
		if isOnKey && n.Parent.Name() == holder || !isOnKey && n.Scalar() && strings.Contains(finding.Message, n.Show()) {
			found = append(found, n)
		}
	})
	if len(found) != 1 || b.isChartsOwn(finding) {
		return false
	}
	finding.SeeAt(finding.Location, "the chart uses it here")
	finding.Location, finding.Fixes = found[0].Mention().Location(), nil
	if isOnKey {
		finding.Location = found[0].KeySpan.Location()
	}
	return true
}

// holds reports whether a finding on a given value should be kept although some values or patches are unknown.
// An error that those may remove becomes a warning.
func (b *attribution) holds(finding *rules.Finding) bool {
	isOnValues := finding.Rule == conform.Mismatch || finding.Rule == helm.RenderFailure
	doubt := ""
	switch {
	case finding.Rule == conform.Unavailable:
		return false
	case !b.install.HasAllValues() && (finding.Rule != conform.Mismatch || b.install.MayBeOverridden()):
		doubt = "unless values that cannot be read change it"
	case b.install.Rewritten && !isOnValues:
		doubt = "unless it is patched after rendering"
	}
	isLack := finding.Rule == rules.MissingField || finding.Rule == conform.Mismatch && finding.IsLack
	if isLack && (doubt != "" || !b.install.HasAllValues()) {
		return false
	}
	if doubt != "" && finding.Severity == rules.Error {
		finding.As(rules.Warning).Message += " (" + doubt + ")"
	}
	return true
}

// onWhole returns why an install fails, if no single value is the cause, or nil.
func (b *attribution) onWhole(findings []*rules.Finding) *rules.Finding {
	if !b.install.HasAllValues() {
		return nil
	}
	var reporter rules.Reporter
	at := b.install.At.Location()
	if b.target.RefusalIsCertain {
		return reporter.ReportAt(helm.RenderFailure, at, "the chart refuses these values: %s", b.withoutValues(b.target.Refusal))
	}
	for _, finding := range findings {
		if finding.Severity != rules.Error || b.isGiven(finding.Location) || b.target.Refusal != "" || !b.mayComeOfValues(finding) {
			continue
		}
		subject := "the chart"
		if kind, _, _ := strings.Cut(finding.Object, "/"); kind != "" {
			subject += "'s " + kind
		}
		if isParserComplaint(finding) {
			return reporter.ReportAt(helm.RenderFailure, at, "%s fails with these values: what it builds for %s is not YAML",
				subject, strings.TrimSuffix(finding.Field, ".Error"))
		}
		return reporter.ReportAt(finding.Rule, at, "%s fails with these values: %s", subject, finding.Message).
			SeeAt(finding.Location, "it fails here")
	}
	return nil
}

// mayComeOfValues reports whether an error in the chart's text is one that other values would not give.
func (b *attribution) mayComeOfValues(finding *rules.Finding) bool {
	isOnObject := finding.Object != ""
	switch {
	case isOnObject && b.install.Rewritten:
		return false
	// Such text is wrong with any values that reach it.
	case finding.Rule == structure.UnknownField && !isParserComplaint(finding), finding.Rule == structure.MisplacedField:
		return false
	case finding.Rule == conform.Mismatch, finding.IsLack:
		return true
	}
	return !b.isChartsOwn(finding)
}

// isParserComplaint reports whether a finding is on the key that fromYaml gives in place of what it cannot read.
func isParserComplaint(finding *rules.Finding) bool {
	return finding.Rule == structure.UnknownField && strings.HasSuffix(finding.Field, ".Error")
}

// isChartsOwn reports whether the chart has an error with its own values too.
func (b *attribution) isChartsOwn(finding *rules.Finding) bool {
	if b.own == nil {
		b.own = map[rules.Mistake]bool{}
		for _, own := range b.CheckTarget(helm.RenderInstall(b.Files, b.Catalog, b.bare)).Findings {
			b.own[own.Mistake()] = own.Severity == rules.Error
		}
	}
	return b.own[finding.Mistake()]
}

// withoutValues takes the given strings out of a chart's message, since any of them may be a password.
func (b *attribution) withoutValues(message string) string {
	const shortest, maxWords = 6, 40
	for _, layer := range b.install.Layers {
		layer.Visit(func(n *syntax.Node) {
			if n.Kind == syntax.String && len(n.Text) >= shortest {
				message = strings.ReplaceAll(message, n.Text, "…")
			}
		})
	}
	message = strings.NewReplacer(gotemplate.Opaque, "…", gotemplate.Random, "…").Replace(message)
	return rules.FirstWords(message, maxWords)
}
