package docs_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/markertest"
	"pulumi-k8s-lsp/internal/report"
	"pulumi-k8s-lsp/internal/rules"
)

const (
	repair = "go test ./docs -update"
	notice = "<!-- Generated from the pages beside the rules by `" + repair + "`. DO NOT EDIT. -->\n\n"
)

var groups = []struct {
	id    rules.Group
	title string
}{
	{rules.Syntax, "Syntax"},
	{rules.Structure, "Structure"},
	{rules.APIServer, "What the API server checks"},
	{rules.References, "References between objects"},
	{rules.Operator, "The Pulumi operator"},
	{rules.Program, "Pulumi programs"},
	{rules.Cluster, "With a cluster"},
}

func TestRulePagesAreCurrent(t *testing.T) {
	want := generate(t, engine.Registry())
	committed, err := filepath.Glob(filepath.Join("rules", "*.md"))
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range committed {
		if _, current := want[file]; !current {
			want[file] = ""
		}
	}
	for file, text := range want {
		stored, err := os.ReadFile(file)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			t.Fatal(err)
		}
		switch {
		case string(stored) == text:
		case *markertest.Update:
			if err := store(file, text); err != nil {
				t.Fatal(err)
			}
		default:
			t.Errorf("%s is out of date; run: %s\n%s", file, repair, diff.Diff("stored", stored, "generated", []byte(text)))
		}
	}
}

// generate returns the text of the index and of each page, by file.
func generate(t *testing.T, registry *rules.Registry) map[string]string {
	files := map[string]string{}
	index := notice + "# Rules\n\n`pulumi-k8s-lsp explain RULE` prints a rule's page. Only errors fail a run, unless `--fail-on` says otherwise.\n" +
		"Each page shows a wrong example, what `lint` reports for it, and the corrected example. " +
		"Start with [misplaced-field](rules/misplaced-field.md).\n"
	unlisted := registry.Rules()
	for _, group := range groups {
		heading := "\n## " + group.title + "\n\n| Rule | Severity | Finds |\n|---|---|---|\n"
		unlisted = slices.DeleteFunc(unlisted, func(rule *rules.Rule) bool {
			if rule.Group != group.id {
				return false
			}
			page := withOutput(t, rule, registry.Page(rule.ID))
			paragraphs := strings.SplitN(page, "\n\n", 3)
			if len(paragraphs) < 2 {
				t.Fatalf("%s has no page with a title and a summary", rule.ID)
			}
			summary := strings.ReplaceAll(strings.Join(strings.Fields(paragraphs[1]), " "), "|", `\|`)
			index += heading + fmt.Sprintf("| [%s](rules/%[1]s.md) | %s | %s |\n", rule.ID, rule.Severity, summary)
			heading = ""
			files[filepath.Join("rules", rule.ID+".md")] = notice + report.RulePage(rule, page)
			return true
		})
	}
	for _, rule := range unlisted {
		t.Errorf("the group %q of %s has no heading in the index", rule.Group, rule.ID)
	}
	files["rules.md"] = index
	return files
}

// exampleBlock matches an example on a rule's page: its language, its side, its file name if it has one, and its text.
var exampleBlock = regexp.MustCompile("(?ms)^```(\\w+) (bad|both)(?: (\\S+))?\n(.*?)^```\n")

// withOutput adds the rule's findings after the last file of the page's bad example.
func withOutput(t *testing.T, rule *rules.Rule, page string) string {
	files := map[string]string{}
	end := 0
	for _, block := range exampleBlock.FindAllStringSubmatch(page, -1) {
		language, side, name, text := block[1], block[2], block[3], block[4]
		if name == "" {
			name = "example." + language
		}
		files[name] = text
		if side == "bad" {
			end = strings.Index(page, block[0]) + len(block[0])
		}
	}
	if end == 0 {
		return page
	}
	result := markertest.Lint(t, markertest.DefaultRelease, files)
	result.Findings = slices.DeleteFunc(result.Findings, func(finding *rules.Finding) bool { return finding.Rule != rule })
	var output strings.Builder
	if err := report.Write(&output, "text", result, report.Options{}); err != nil {
		t.Fatal(err)
	}
	// The summary follows the last blank line.
	findings := output.String()[:strings.LastIndex(output.String(), "\n\n")+1]
	// A message may name the temporary folder, which differs on each run.
	for path, text := range result.Texts {
		if folder, found := strings.CutSuffix(path, text.Name); found {
			findings = strings.ReplaceAll(findings, folder, "")
		}
	}
	return page[:end] + "\n`lint` reports:\n\n```text\n" + findings + "```\n" + page[end:]
}

// store writes a file, or removes it if there is no text.
func store(file, text string) error {
	if text == "" {
		return os.Remove(file)
	}
	return errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text), 0o644))
}
