package report_test

import (
	"encoding/json"
	"encoding/xml"
	"net/url"
	"os"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/markertest"
	"pulumi-k8s-lsp/internal/report"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/testenv"
)

const (
	hostileName = "a:b, c%0A<&\"é]]>#?\n::error::\x1b[2J##[error].yaml"
	hostileKey  = "{0}[x](y)<b>&%0A]]>##[error]"
	secret      = "90210471"
	manifest    = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n" +
		"data: {a: 😀, b: 1}\n" + `"` + hostileKey + `\n::stop-commands::\e": 1` + "\n" +
		"---\n{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {pin: " + secret + "}}\n" +
		"---\n{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, args: [1, 1]}, {name: a, image: a}]}}\n" +
		"---\n{apiVersion: example.com/v1, kind: Pool, metadata: {name: a}} # pulumi-k8s-lsp: ignore nonsense\n"
)

// written returns a run on a hostile file, and its report.
func written(t *testing.T, format, text string) (*engine.Run, string) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("Windows refuses the file's name")
	}
	run := markertest.Lint(t, markertest.DefaultRelease, map[string]string{hostileName: text, "clean.yaml": "{apiVersion: v1, kind: Namespace, metadata: {name: a}}"})
	var out strings.Builder
	if err := report.Write(&out, format, run, report.Options{Root: path.Dir(run.Reports[0].Path), Version: "1.0.0", FailOn: rules.Error}); err != nil {
		t.Fatal(err)
	}
	return run, out.String()
}

func decoded[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestNoFormatLeaksASecretOrPassesForACommand(t *testing.T) {
	for _, format := range report.Formats() {
		_, out := written(t, format, manifest)
		if !strings.Contains(out, "wrong-type") || strings.Contains(out, secret) || strings.Contains(out, "\x1b") || strings.Contains(out, "##[") {
			t.Errorf("%s:\n%s", format, out)
		}
		if format != "github" && regexp.MustCompile(`(?m)^\s*::`).MatchString(out) {
			t.Errorf("%s has a line that is a workflow command:\n%s", format, out)
		}
	}
}

type sarifRegion struct{ StartLine, StartColumn, EndLine, EndColumn int }

type sarifLog struct {
	Version string
	Runs    []struct {
		ColumnKind string
		Tool       struct {
			Driver struct {
				Rules []struct {
					ID   string
					Help struct{ Text string }
				}
			}
		}
		Results []struct {
			RuleID, Level string
			RuleIndex     int
			Message       struct{ Text string }
			Locations     []struct {
				PhysicalLocation struct {
					ArtifactLocation struct{ URI string }
					Region           sarifRegion
				}
			}
			Fixes []struct {
				ArtifactChanges []struct {
					Replacements []struct {
						DeletedRegion   sarifRegion
						InsertedContent struct{ Text string }
					}
				}
			}
		}
	}
}

func TestSARIF(t *testing.T) {
	run, out := written(t, "sarif", manifest)
	log := decoded[sarifLog](t, out)
	results, described := log.Runs[0].Results, log.Runs[0].Tool.Driver.Rules
	if log.Version != "2.1.0" || log.Runs[0].ColumnKind != "unicodeCodePoints" || len(results) != len(run.Findings) {
		t.Fatal(out)
	}
	for _, result := range results {
		uri, err := url.Parse(result.Locations[0].PhysicalLocation.ArtifactLocation.URI)
		if err != nil || uri.IsAbs() || uri.Path != hostileName {
			t.Errorf("the file is %#v: %v", uri, err)
		}
		if rule := described[result.RuleIndex]; rule.ID != result.RuleID || rule.Help.Text == "" || !slices.Contains([]string{"error", "warning", "note"}, result.Level) {
			t.Errorf("%+v has the rule %+v", result, rule)
		}
	}
	want := sarifRegion{4, 17, 4, 18}
	if edit := results[0].Fixes[0].ArtifactChanges[0].Replacements[0]; results[0].Locations[0].PhysicalLocation.Region != want || edit.DeletedRegion != want || edit.InsertedContent.Text != `"1"` {
		t.Errorf("the first result is %+v", results[0])
	}
	if text := results[1].Message.Text; !strings.Contains(text, "{{0}}[x] (y)") {
		t.Errorf("a placeholder or link is live in %q", text)
	}
}

// The schema is OASIS's, and not ours to ship: SARIF_SCHEMA is the path of a copy.
func TestSARIFAgainstItsSchema(t *testing.T) {
	if os.Getenv("SARIF_SCHEMA") == "" {
		testenv.Lacking(t, "set SARIF_SCHEMA to the path of sarif-schema-2.1.0.json")
	}
	schema, err := jsonschema.Compile(os.Getenv("SARIF_SCHEMA"))
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{manifest, ""} {
		_, out := written(t, "sarif", text)
		if err := schema.Validate(decoded[any](t, out)); err != nil {
			t.Errorf("%#v", err)
		}
	}
}

// TestGitHub reads the lines as the runner does.
func TestGitHub(t *testing.T) {
	run, out := written(t, "github", manifest)
	commands := regexp.MustCompile(`(?m)^\s*::(.*?)::(.*)$`).FindAllStringSubmatch(out, -1)
	if len(commands) != len(run.Findings) {
		t.Fatal(out)
	}
	for i, command := range commands {
		level, list, _ := strings.Cut(command[1], " ")
		properties := map[string]string{}
		for property := range strings.SplitSeq(list, ",") {
			key, value, _ := strings.Cut(property, "=")
			properties[key], _ = url.PathUnescape(value)
		}
		// Escape sequences and the old form of command are broken, even in a name.
		name := strings.NewReplacer("\x1b", "\ufffd", "##[", "## [").Replace(hostileName)
		if !slices.Contains([]string{"error", "warning", "notice"}, level) || len(properties) != 6 || properties["file"] != name || properties["title"] != run.Findings[i].Rule.ID {
			t.Errorf("%s has %q", level, properties)
		}
	}
	if !strings.Contains(commands[0][1], "line=4,endLine=4,col=17,endColumn=18") || !strings.Contains(commands[1][2], "&%250A]]>") {
		t.Error(out)
	}
}

type gitlabIssue struct {
	Description, Fingerprint, Severity string
	CheckName                          string `json:"check_name"`
	Location                           struct {
		Path  string
		Lines struct{ Begin int }
	}
}

func TestGitLab(t *testing.T) {
	run, out := written(t, "gitlab", manifest)
	_, moved := written(t, "gitlab", "\n\n"+manifest)
	issues, later, seen := decoded[[]gitlabIssue](t, out), decoded[[]gitlabIssue](t, moved), map[string]bool{"": true}
	if len(issues) != len(run.Findings) || issues[0].Location.Lines.Begin != 4 || !strings.Contains(issues[1].Description, hostileKey) {
		t.Fatal(out)
	}
	for i, issue := range issues {
		if issue.Location.Path != hostileName || issue.CheckName != run.Findings[i].Rule.ID || !slices.Contains([]string{"info", "minor", "major"}, issue.Severity) {
			t.Errorf("got %+v", issue)
		}
		if seen[issue.Fingerprint] || later[i].Fingerprint != issue.Fingerprint {
			t.Errorf("the fingerprint of %+v is not unique, or changes with its line", issue)
		}
		seen[issue.Fingerprint] = true
	}
	if _, clean := written(t, "gitlab", ""); clean != "[]\n" {
		t.Errorf("a clean run gives %q", clean)
	}
}

func TestJUnit(t *testing.T) {
	run, out := written(t, "junit", manifest)
	var suites struct {
		XMLName  xml.Name `xml:"testsuites"`
		Tests    int      `xml:"tests,attr"`
		Failures int      `xml:"failures,attr"`
		Suites   []struct {
			Name    string `xml:"name,attr"`
			Tests   int    `xml:"tests,attr"`
			Skipped int    `xml:"skipped,attr"`
			Cases   []struct {
				Failure string `xml:"failure"`
			} `xml:"testcase"`
		} `xml:"testsuite"`
	}
	if err := xml.Unmarshal([]byte(out), &suites); err != nil {
		t.Fatal(err)
	}
	// Beside the findings there is a case for the kind with no schema, and one for the clean file.
	if suites.Tests != len(run.Findings)+2 || suites.Failures != run.Count(rules.Error) || suites.Failures == len(run.Findings) || len(suites.Suites) != 2 {
		t.Fatal(out)
	}
	if first := suites.Suites[0]; first.Name != report.Printable(hostileName) || first.Tests != len(first.Cases) || first.Skipped != 1 ||
		!strings.Contains(first.Cases[1].Failure, report.Printable(hostileKey)) {
		t.Error(out)
	}
}
