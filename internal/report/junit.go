package report

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"maps"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/rules"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []*junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Skipped int         `xml:"skipped,attr"`
	Cases   []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Skipped *junitVerdict `xml:"skipped"`
	Failure *junitVerdict `xml:"failure"`
	Error   *junitVerdict `xml:"error"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitVerdict struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// junitSuites are keyed by name.
type junitSuites map[string]*junitSuite

func (s junitSuites) add(name string, test junitCase) {
	if s[name] == nil {
		s[name] = &junitSuite{junitCounts: junitCounts{Name: Printable(name)}}
	}
	suite := s[name]
	test.Class = suite.Name
	suite.Cases = append(suite.Cases, test)
	suite.Tests++
	switch {
	case test.Failure != nil:
		suite.Failures++
	case test.Error != nil:
		suite.Errors++
	case test.Skipped != nil:
		suite.Skipped++
	}
}

// writeJUnit writes a suite for each file, with a case for each finding. A case fails if it fails the run.
func writeJUnit(out *bufio.Writer, run *engine.Run, options Options) error {
	suites, locate := junitSuites{}, newLocator(run)
	for _, finding := range run.Findings {
		at, message := locate.place(finding.Location), Printable(locate.message(finding))
		test := junitCase{Name: fmt.Sprintf("%s at %d:%d", finding.Rule.ID, at.Start.Line, at.Start.Column)}
		detail := fmt.Sprintf("%s: %s: %s", clickable(at), finding.Severity, message)
		if finding.Severity <= options.FailOn {
			test.Failure = &junitVerdict{message, finding.Rule.ID, detail}
		} else {
			test.Output = detail
		}
		suites.add(at.File, test)
	}
	for _, report := range run.Reports {
		name, seen := run.Texts[report.Path].Name, map[rules.TypeName]bool{}
		for _, kind := range report.Unchecked {
			if seen[kind] {
				continue
			}
			seen[kind] = true
			test := junitCase{Name: Printable(strings.TrimSpace(kind.APIVersion + " " + kind.Kind))}
			test.Skipped = &junitVerdict{Message: "there is no schema for this kind"}
			if options.FailOnUnchecked && slices.Contains(run.NeedSchemas[report.Path], kind) {
				test.Failure, test.Skipped = test.Skipped, nil
			}
			suites.add(name, test)
		}
		if suites[name] == nil {
			suites.add(name, junitCase{Name: "no findings"})
		}
	}
	for i, failure := range run.Failures {
		suites.add(toolName, junitCase{Name: fmt.Sprintf("failure %d", i+1), Error: &junitVerdict{Message: Printable(failure.Error())}})
	}

	report := junitReport{junitCounts: junitCounts{Name: toolName}}
	for _, name := range slices.Sorted(maps.Keys(suites)) {
		suite := suites[name]
		report.Suites = append(report.Suites, suite)
		report.Tests += suite.Tests
		report.Failures += suite.Failures
		report.Errors += suite.Errors
	}
	encoded, err := xml.MarshalIndent(report, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(out, "%s%s\n", xml.Header, encoded)
	}
	return err
}
