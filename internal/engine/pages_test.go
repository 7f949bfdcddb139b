package engine_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/markertest"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
)

var exampleBlock = regexp.MustCompile("(?ms)^```(\\w+) (bad|good|both)(?: (\\S+))?\n(.*?)^```$")

// examples returns the files of a page's bad or good example.
func examples(page, side string) map[string]string {
	files := map[string]string{}
	for _, block := range exampleBlock.FindAllStringSubmatch(page, -1) {
		name := block[3]
		if name == "" {
			name = strings.Repeat("_", len(files)) + "example." + block[1]
		}
		if block[2] == side || block[2] == "both" {
			files[name] = block[4]
		}
	}
	return files
}

func TestEveryRuleHasAPageWhoseExamplesHold(t *testing.T) {
	ids := map[string]bool{}
	for _, rule := range engine.Registry().Rules() {
		t.Run(rule.ID, func(t *testing.T) {
			page := engine.Registry().Page(rule.ID)
			if !strings.HasPrefix(page, "# "+rule.ID+"\n") || ids[rule.ID] {
				t.Fatal("the rule has no page, or its id is taken")
			}
			ids[rule.ID] = true
			// Two examples would be far too long, and the others need a revision or a cluster.
			if rule == rules.LimitExceeded || rule.ID == "too-large-to-apply" || rule.ID == "immutable-field" || rule.Group == rules.Cluster {
				return
			}
			isRule := func(finding *rules.Finding) bool { return finding.Rule == rule }
			if !slices.ContainsFunc(markertest.Lint(t, markertest.DefaultRelease, examples(page, "bad")).Findings, isRule) {
				t.Error("the bad example does not get the rule")
			}
			good := examples(page, "good")
			if len(good) == 0 {
				t.Error("there is no good example")
			}
			for _, finding := range markertest.Lint(t, markertest.DefaultRelease, good).Findings {
				if isRule(finding) || finding.Severity == rules.Error {
					t.Errorf("the good example gets %s: %s", finding.Rule.ID, finding.Message)
				}
			}
		})
	}
}

func TestEveryCheckHangsOnSomethingThatExists(t *testing.T) {
	known := map[string]bool{rules.AnyKind: true}
	var collect func(*schema.Type, map[*schema.Type]bool)
	collect = func(t *schema.Type, seen map[*schema.Type]bool) {
		if t != nil && !seen[t] {
			seen[t], known[t.Name] = true, true
			collect(t.Elem, seen)
			for _, field := range t.Fields {
				collect(field.Type, seen)
			}
		}
	}
	for release := schema.Oldest; release <= schema.Newest; release++ {
		seen := map[*schema.Type]bool{}
		for _, kind := range schema.Bundled(release).Kinds() {
			known[kind.Group+"/"+kind.Kind] = true
			collect(kind.Type(), seen)
		}
	}
	delete(known, "")
	for _, check := range engine.Registry().Checks() {
		found := known[check.Kind]
		for name := range known {
			found = found || check.Covers(name)
		}
		if !found {
			t.Errorf("no release has %s%s", check.Type, check.Kind)
		}
	}
}
