package differential_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation"

	"pulumi-k8s-lsp/internal/differential"
	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/load/kustomize"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/workspace"
)

var slipsFlag = flag.Int("slips", 150, "how many slips to make in overlays, and in charts")

var word = regexp.MustCompile(`[A-Za-z][\w.-]{2,}|\d+`)

// slipIn returns a text with one mistake of the sort that people make, and says what it is.
func slipIn(random *rand.Rand, text string) (changed, what string) {
	lines := slices.Collect(strings.Lines(text))
	i := random.IntN(max(len(lines), 1))
	if len(lines) == 0 || strings.TrimSpace(lines[i]) == "" || strings.HasPrefix(strings.TrimSpace(lines[i]), "#") {
		return text, ""
	}
	line, words := lines[i], word.FindAllStringIndex(lines[i], -1)
	switch choice := random.IntN(10); {
	case choice < 2:
		lines[i] = ""
	case choice == 2:
		lines[i] = "  " + line
	case choice == 3:
		lines[i] = strings.TrimPrefix(line, "  ")
	case choice == 4:
		lines[i] = strings.TrimSuffix(line, "\n") + "\n" + line
	case len(words) == 0:
	case choice == 5:
		at := words[len(words)-1]
		lines[i] = line[:at[0]] + [...]string{"7", "true", "Not_Valid", "9000Gi"}[random.IntN(4)] + line[at[1]:]
	default:
		at := words[random.IntN(len(words))]
		dropped := at[0] + random.IntN(at[1]-at[0])
		lines[i] = line[:dropped] + line[dropped+1:]
	}
	return strings.Join(lines, ""), fmt.Sprintf("line %d, %q to %q", i+1, line, lines[i])
}

// tool is what stands between a folder and the server.
type tool struct {
	// build returns the objects, or else why the tool refuses.
	build func(t *testing.T, folder string) ([]any, string)
	// written returns the files of a folder's build in which slips are made.
	written func(folder string) []string
	// minCaught is a percentage of the refused slips.
	minCaught int
}

// arbiter asks a real server about built objects, and remembers its answers.
type arbiter struct {
	server   *differential.Server
	catalog  *schema.Catalog
	verdicts map[string]differential.Verdict
}

// refusal returns why the server refuses one of the objects, or "". It cannot judge a custom kind.
func (j *arbiter) refusal(t *testing.T, objects []any) (reason string, decided bool) {
	decided = true
	for _, object := range objects {
		fields, _ := object.(map[string]any)
		apiVersion, _ := fields["apiVersion"].(string)
		name, _ := fields["kind"].(string)
		kind := j.catalog.Kind(apiVersion, name)
		if group, _ := schema.SplitAPIVersion(apiVersion); kind == nil && j.catalog.IsBuiltInGroup(group) || kind != nil && !kind.Served {
			return "no such kind: " + apiVersion + " " + name, true
		}
		if kind == nil || kind.Custom {
			continue
		}
		// Only the default namespace exists.
		if metadata, _ := fields["metadata"].(map[string]any); metadata != nil {
			if namespace, isText := metadata["namespace"].(string); isText && len(validation.IsDNS1123Label(namespace)) == 0 {
				delete(metadata, "namespace")
			}
		}
		key, err := json.Marshal(fields)
		check(t, err)
		verdict, known := j.verdicts[string(key)]
		if !known {
			verdict, err = j.server.Judge(t.Context(), kind, fields)
			check(t, err)
			j.verdicts[string(key)] = verdict
		}
		if len(verdict.Refusals) > 0 {
			return name + ": " + verdict.Refusals[0], true
		}
		decided = decided && !verdict.Undecided
	}
	return "", decided
}

// hasCustomKinds reports whether some objects are beyond the server's judgement.
func (j *arbiter) hasCustomKinds(objects []any) bool {
	return slices.ContainsFunc(objects, func(object any) bool {
		fields, _ := object.(map[string]any)
		kind := j.catalog.Kind(fmt.Sprint(fields["apiVersion"]), fmt.Sprint(fields["kind"]))
		return kind == nil || kind.Custom
	})
}

// trySlips holds that we give an error exactly when the tool or the server refuses.
func trySlips(t *testing.T, real tool, folders []string) {
	release, err := schema.ParseRelease(*releaseFlag)
	check(t, err)
	j := &arbiter{connect(t, release), schema.Bundled(release), map[string]differential.Verdict{}}
	// A folder that is refused as it stands would make each slip an easy catch.
	sound, before := map[string]bool{}, map[string][]any{}
	isSound := func(folder string) bool {
		if _, known := sound[folder]; !known {
			got := renderOurs(t, folder, release)
			before[folder] = got.Objects
			if sound[folder] = len(got.Unread)+len(got.errors()) == 0 && len(got.Objects) < 60; sound[folder] {
				objects, refusal := real.build(t, folder)
				reason, decided := j.refusal(t, objects)
				sound[folder] = refusal+reason == "" && decided && len(objects) > 0 && !j.hasCustomKinds(objects)
			}
		}
		return sound[folder]
	}
	random := rand.New(rand.NewPCG(*seedFlag, 0))
	var refused, caught, inFile, accepted, falseErrors, dormant int
	for tries := 0; refused+accepted < *slipsFlag && tries < 100**slipsFlag; tries++ {
		folder := folders[random.IntN(len(folders))]
		if !isSound(folder) {
			continue
		}
		written := real.written(folder)
		file := written[random.IntN(len(written))]
		original, err := os.ReadFile(file)
		check(t, err)
		changed, what := slipIn(random, string(original))
		if changed == string(original) {
			continue
		}
		check(t, os.WriteFile(file, []byte(changed), 0o644))
		got := renderOurs(t, folder, release)
		var objects []any
		refusal, decided := "", len(got.Unread) == 0 && got.Refusal == ""
		if decided {
			objects, refusal = real.build(t, folder)
		}
		check(t, os.WriteFile(file, original, 0o644))
		if refusal == "" && decided {
			refusal, decided = j.refusal(t, objects)
		}
		switch said := got.errors(); {
		case !decided || refusal == "" && j.hasCustomKinds(objects):
		case refusal != "" && (len(said) > 0 || slices.ContainsFunc(got.run.Findings, dependsOnTheUser)):
			refused, caught = refused+1, caught+1
			if slices.ContainsFunc(got.run.Findings, func(f *rules.Finding) bool {
				return f.Severity <= rules.Warning && strings.HasSuffix(file, f.Location.Path)
			}) {
				inFile++
			} else {
				t.Logf("caught elsewhere than in %s, %s: %.250s", file, what, fmt.Sprint(said))
			}
		case refusal != "":
			refused++
			t.Logf("missed in %s, %s: %.300s", file, what, refusal)
		case len(said) > 0 && strings.Contains(file, "/templates/") && reflect.DeepEqual(got.Objects, before[folder]):
			// It is in a branch that these values do not take, where the tool cannot judge it.
			dormant++
			t.Logf("dormant in %s, %s: %.250s", file, what, said[0])
		case len(said) > 0 && !slices.ContainsFunc(got.run.Findings, isDropped):
			accepted, falseErrors = accepted+1, falseErrors+1
			t.Errorf("false error for %s in %s, %s: %.300s", folder, file, what, said[0])
		default:
			accepted++
		}
	}
	t.Logf("caught %d of %d refused slips, %d in the changed file; false errors in %d of %d accepted; %d errors in branches not taken",
		caught, refused, inFile, falseErrors, accepted, dormant)
	if refused == 0 || 100*caught < real.minCaught*refused {
		t.Errorf("fewer than %d%% of the refused slips were caught", real.minCaught)
	}
}

// isDropped reports whether an error is on text that the tool drops without a word, as it does all after a first line that is indented.
func isDropped(finding *rules.Finding) bool {
	return finding.Rule == rules.DuplicateKey || finding.Rule == rules.SyntaxError || strings.Contains(finding.Message, "kustomize drops")
}

// dependsOnTheUser reports the warnings on what a user may yet supply: a generator's file of secrets, or a chart's value.
func dependsOnTheUser(finding *rules.Finding) bool {
	return finding.Rule.ID == "missing-file" || finding.Rule.ID == "helm-render-failure" || strings.Contains(finding.Message, "whoever installs")
}

// editable returns a folder that slips may be made in: a copy, unless a flag names it.
func editable(t *testing.T, folder string) string {
	if !strings.HasPrefix(folder, "testdata/") {
		return folder
	}
	copied := t.TempDir()
	check(t, os.CopyFS(copied, os.DirFS(folder)))
	check(t, os.Mkdir(filepath.Join(copied, ".git"), 0o755))
	return copied
}

func TestSlipsInOverlays(t *testing.T) {
	top := editable(t, *overlaysFlag)
	trySlips(t, kustomizeTool(t, top), localKustomizations(t, top))
}

func kustomizeTool(t *testing.T, top string) tool {
	return tool{newRealKustomize(t), func(folder string) []string {
		reader := files.NewReader(workspace.NewDisk(top), nil)
		resolved, err := workspace.Resolve(folder)
		check(t, err)
		return kustomize.Build(reader, kustomize.FileIn(reader, resolved)).Files
	}, minCaught}
}
