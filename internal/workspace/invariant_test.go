package workspace_test

import (
	"flag"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"pulumi-k8s-lsp/internal/workspace"
)

var (
	seedsFlag = flag.Uint64("seeds", 12, "how many histories of edits to try")
	stepsFlag = flag.Int("steps", 60, "how many edits each has")
)

// readVersions returns the texts that each file may have. An archive repeats a name for each further version.
func readVersions(t testing.TB) (names []string, versions map[string][]string) {
	archive, err := txtar.ParseFile("testdata/workspace.txtar")
	if err != nil {
		t.Fatal(err)
	}
	versions = map[string][]string{}
	for _, file := range archive.Files {
		versions[file.Name] = append(versions[file.Name], string(file.Data))
	}
	return slices.Sorted(maps.Keys(versions)), versions
}

// slip makes a small change anywhere in a text.
func slip(random *rand.Rand, text string) string {
	lines := slices.Collect(strings.Lines(text))
	if len(lines) == 0 {
		return text
	}
	switch i := random.IntN(len(lines)); random.IntN(6) {
	case 0:
		lines = slices.Delete(lines, i, i+1)
	case 1:
		lines = slices.Insert(lines, i, "\n")
	case 2:
		at := random.IntN(len(lines[i]))
		lines[i] = lines[i][:at] + lines[i][at+1:]
	}
	return strings.Join(lines, "")
}

func TestEditorAgreesWithAFreshLint(t *testing.T) {
	names, versions := readVersions(t)
	seen := map[string]bool{}
	for seed := range *seedsFlag {
		random, saved := rand.New(rand.NewPCG(seed, 0)), map[string]string{}
		for name, texts := range versions {
			saved[name] = texts[0]
		}
		e := newEditor(t, saved, workspace.Options{})
		var history []string
		for step := range *stepsFlag {
			name := names[random.IntN(len(names))]
			text := slip(random, versions[name][random.IntN(len(versions[name]))])
			action := [...]string{"edit", "edit", "edit", "save", "save", "close", "close", "delete"}[random.IntN(8)]
			history = append(history, action+" "+name)
			switch action {
			case "edit":
				e.edit(name, text)
			case "save":
				if _, isOpen := e.open[name]; isOpen {
					text = e.open[name]
				}
				e.save(name, text)
			case "close":
				e.close(name)
			case "delete":
				e.remove(name)
			}
			// Several changes in a row overtake the work on each other.
			if random.IntN(4) > 0 && step < *stepsFlag-1 {
				time.Sleep(time.Duration(random.IntN(300)) * time.Microsecond)
				continue
			}
			got, want := e.findings(), e.lint()
			if !slices.Equal(got, want) {
				t.Fatalf("seed %d, after %s\nthe editor shows\n%s\nbut lint finds\n%s", seed, strings.Join(history, ", "), strings.Join(got, "\n"), strings.Join(want, "\n"))
			}
			for _, line := range got {
				seen[strings.Fields(line)[1]] = true
			}
		}
		e.session.Stop()
	}
	for _, rule := range []string{"ref-key-missing", "invalid-patch", "missing-field", "unknown-field", "missing-file", "unlisted-manifest", "helm-render-failure"} {
		if !seen[rule] {
			t.Errorf("no history led to %s, so the test proves little", rule)
		}
	}
}
