package rules

import (
	"fmt"
	"slices"

	"pulumi-k8s-lsp/internal/secrecy"
	"pulumi-k8s-lsp/internal/syntax"
)

// Reporter collects findings.
type Reporter struct {
	findings []*Finding
}

// ReportAt reports a finding at a location.
func (r *Reporter) ReportAt(rule *Rule, at syntax.Location, format string, args ...any) *Finding {
	finding := &Finding{
		Rule: rule, Group: rule.Group, Severity: rule.Severity,
		Message: secrecy.Redact(fmt.Sprintf(format, args...)), Location: at,
	}
	r.findings = append(r.findings, finding)
	return finding
}

// Findings returns what was reported, in that order.
func (r *Reporter) Findings() []*Finding { return r.findings }

// Downgrade runs a check whose errors may not hold. They become warnings, and end with the reason.
func (r *Reporter) Downgrade(reason string, check func()) {
	start := len(r.findings)
	check()
	for _, finding := range r.findings[start:] {
		if finding.Severity == Error {
			finding.Severity = Warning
			finding.Message += " (" + reason + ")"
		}
	}
}

// Withdraw removes the findings so far that pass the test.
func (r *Reporter) Withdraw(test func(*Finding) bool) {
	r.findings = slices.DeleteFunc(r.findings, test)
}
