package helm

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pulumi-k8s-lsp/internal/load/helm/gotemplate"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/structure"
	"pulumi-k8s-lsp/internal/syntax"
)

// problem is a finding on a release, kept until there is a pass to report it on.
type problem struct {
	rule     *rules.Rule
	severity rules.Severity
	at       syntax.Span
	message  string
	// meant is what the text at that place probably should be, or "".
	meant string
	// other explains it, as note says.
	other syntax.Span
	note  string
}

// report returns the problem, which may be changed until the next is reported.
func (r *release) report(rule *rules.Rule, at syntax.Span, format string, args ...any) *problem {
	r.problems = append(r.problems, problem{rule: rule, severity: rule.Severity, at: at, message: fmt.Sprintf(format, args...)})
	r.target.Failed = r.target.Failed || rule.Severity == rules.Error && rule != structure.StrayDocument
	return &r.problems[len(r.problems)-1]
}

func (found problem) reportOn(p *rules.Pass) {
	if found.at.Source == nil {
		return
	}
	if found.meant != "" {
		found.message += "; did you mean " + syntax.Quote(found.meant) + "?"
	}
	finding := p.ReportAt(found.rule, found.at.Location(), "%s", found.message).As(found.severity)
	if found.other.Source != nil && found.other != found.at {
		finding.SeeAt(found.other.Location(), "%s", found.note)
	}
	if found.meant != "" {
		finding.Suggest("Change to "+found.meant, []syntax.Edit{withinQuotes(found.at).Replace(found.meant)})
	}
}

func withinQuotes(at syntax.Span) syntax.Span {
	if text := at.Text(); len(text) > 2 && strings.ContainsAny(text[:1], "\"'`") && strings.HasSuffix(text, text[:1]) {
		return at.Source.Span(at.Start+1, at.End-1)
	}
	return at
}

// reportFailure says why Helm would stop, where the user can fix it.
func (r *release) reportFailure(failure *gotemplate.Failure) {
	rule := RenderFailure
	if failure.IsLimit {
		rule = rules.LimitExceeded
	}
	reported := r.report(rule, failure.At.FirstLine(), "%s", failure.Message)
	reported.meant, reported.other, reported.note = failure.Meant, failure.Caller, "reached from here"
	if culprit := failure.Culprit; culprit.Present() && culprit.Span.Source != nil {
		reported.other, reported.note = culprit.Mention(), "the value"
		if r.isGiven(culprit) || r.isForeign(reported.at) {
			reported.at, reported.other, reported.note = culprit.Mention(), failure.At, "used here"
		}
	}
	if failure.Lack != nil {
		r.explainLack(reported, failure.Lack)
	}
	if r.isForeign(reported.at) && failure.Caller.Source != nil && !r.isForeign(failure.Caller) {
		reported.at, reported.other, reported.note, reported.meant = failure.Caller, reported.at, "it fails here", ""
	}
}

// isGiven reports whether a value comes from the install rather than from a chart's defaults.
func (r *release) isGiven(value *syntax.Node) bool {
	return slices.Contains(r.given, value.Heading().Location().Path)
}

// isForeign reports whether a place is in a dependency rather than in the chart itself.
func (r *release) isForeign(at syntax.Span) bool {
	name, isWithin := strings.CutPrefix(at.Location().Path, r.Chart+"/")
	return IsArchived(name) || !isWithin && strings.Contains(name, "/templates/") || isWithin && strings.HasPrefix(name, "charts/")
}

var rootNames = []string{"Capabilities", "Chart", "Files", "Release", "Subcharts", "Template", "Values"}

// explainLack tells a typo, which is an error, from a value that the user is meant to supply.
func (r *release) explainLack(reported *problem, lack *gotemplate.Lack) {
	isNamed := lack.At.Text() == lack.Key
	if slices.Contains(rootNames, lack.Key) && isNamed {
		if _, isRoot := lack.Others["Release"]; !isRoot {
			reported.message = "the dot is not the chart's root here, so it has no ." + lack.Key + "; within range and with, write $." + lack.Key
		}
		return
	}
	if lack.In == nil {
		if meant := nearMiss(lack.Key, slices.Sorted(maps.Keys(lack.Others))); meant != "" && isNamed {
			reported.at, reported.meant = lack.At, meant
		}
		return
	}
	if declared := lack.In.Entry(lack.Key); declared != nil {
		if r.isGiven(declared) {
			reported.at, reported.other, reported.note = declared.Heading(), reported.at, "used here"
		} else if !r.IsDeployed {
			reported.severity = rules.Warning
		}
		return
	}
	meant := lack.In.Entry(nearMiss(lack.Key, keysOf(lack.In)))
	switch {
	case meant == nil && len(lack.In.Items) > 0 && lack.In.Items[0].Span.Location().Path == path.Join(r.Chart, chartFile):
	case meant == nil && r.IsDeployed:
	case meant == nil:
		reported.severity = rules.Warning
		reported.message += ", unless whoever installs the chart sets it"
	case meant.KeySpan.Source != nil && (r.isGiven(meant) || isMisspeltKey(r.workspace, r.root.chart, meant.Key, lack.Key)):
		reported.at, reported.other, reported.note, reported.meant = meant.KeySpan, reported.at, "used here", lack.Key
	case isNamed:
		reported.at, reported.meant = lack.At, meant.Key
	}
}

// check reports the release's problems, and moves the findings on its objects to where they can be fixed.
func (r *release) check(p *rules.Pass) {
	p.Withdraw(func(finding *rules.Finding) bool {
		// Values that the chart refuses may reach branches that no real install does. Its templates are still read by themselves.
		isUnreachable := r.evaluator.Failed && strings.HasPrefix(finding.Location.Path, r.Chart+"/") && strings.Contains(finding.Location.Path, "/templates/")
		return isUnreachable || finding.Severity != rules.Error && r.printedBy[finding.Location].longByRelease
	})
	for _, finding := range p.Findings() {
		how, isPrinted := r.printedBy[finding.Location]
		isAboutKey := finding.Rule == structure.UnknownField || finding.Rule == structure.MisplacedField
		isLeftToUser := how.blank && !isAboutKey || how.empty && finding.Rule == rules.MissingField
		switch {
		case !isPrinted || finding.Severity != rules.Error:
		case isLeftToUser && r.IsDeployed:
			finding.IsLack = true
		case isLeftToUser:
			finding.Severity = rules.Warning
			finding.Message += " (unless whoever installs the chart sets this value)"
		case how.longByRelease:
			finding.Severity = rules.Warning
			finding.Message += " (unless the release has a shorter name)"
		case how.bare && finding.Rule == structure.WrongType && strings.Contains(finding.Message, "must be a string"):
			// Quotes in a values file are not printed, so they would not help.
			moveTo(finding, how.action, "the value")
			finding.Message, _, _ = strings.Cut(finding.Message, ";")
			finding.Message += "; add `| quote`"
			finding.Suggest("Add | quote", withQuote(how.action))
		case how.opensBlock && finding.Rule == structure.MisplacedField:
			moveTo(finding, how.action, "written here")
		}
	}
	for _, found := range r.problems {
		found.reportOn(p)
	}
	// The findings of a deployed install have yet to be moved to its values.
	if !r.IsDeployed {
		p.Withdraw(func(finding *rules.Finding) bool { return IsArchived(finding.Location.Path) })
	}
	for _, finding := range p.Findings() {
		finding.Related = slices.DeleteFunc(finding.Related, func(related rules.Related) bool { return IsArchived(related.Location.Path) })
		// A value, or a named template, may have other readers.
		for i := range finding.Fixes {
			finding.Fixes[i].Safe = false
		}
	}
}

func moveTo(finding *rules.Finding, action syntax.Span, former string) {
	from, to := finding.Location, action.FirstLine().Location()
	finding.Location, finding.Fixes = to, nil
	finding.Related = slices.DeleteFunc(finding.Related, func(related rules.Related) bool { return related.Location == action.Location() })
	if from != to {
		finding.SeeAt(from, "%s", former)
	}
}

var lastOfAction = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\s*-?\}\}$`)
})

func withQuote(action syntax.Span) []syntax.Edit {
	text := action.Text()
	end := lastOfAction().FindStringIndex(text)
	if end == nil || strings.Contains(text, "indent") || strings.Contains(text, "template ") {
		return nil
	}
	return []syntax.Edit{action.Source.Span(action.Start+end[0], action.Start+end[0]).Replace(" | quote")}
}
