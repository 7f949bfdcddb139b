package differential_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/testenv"
	"pulumi-k8s-lsp/internal/workspace"
)

var (
	fixesFlag    = flag.Int("fixes", 100, "how many slips to apply the safe fixes to, for each tool and language")
	programsFlag = flag.String("programs", "testdata/programs", "a `folder` of Pulumi projects; slips edit and restore its files")
	mocksFlag    = flag.Bool("mocks", false, "judge the fixes of TypeScript by the SDK, which takes seconds for each, in place of render")
)

func TestSafeFixesInCharts(t *testing.T) {
	top := editable(t, *chartsFlag)
	tryFixes(t, helmTool(t, top, schema.Newest), localCharts(t, top))
}

func TestSafeFixesInOverlays(t *testing.T) {
	top := editable(t, *overlaysFlag)
	tryFixes(t, kustomizeTool(t, top), localKustomizations(t, top))
}

func TestSafeFixesInPrograms(t *testing.T) {
	projects := foldersWith(t, editable(t, *programsFlag), func(name string) bool { return name == "Pulumi.yaml" })
	for runtime, extension := range map[string]string{"nodejs": ".ts", "python": ".py", "go": ".go", "yaml": ".yaml"} {
		t.Run(runtime, func(t *testing.T) {
			judge := tool{build: rendered, written: func(folder string) (written []string) {
				for _, pattern := range []string{"/*", "/*/*"} {
					found, _ := filepath.Glob(folder + pattern + extension)
					written = append(written, found...)
				}
				return written
			}}
			if runtime == "nodejs" && *mocksFlag {
				judge.build = runUnderMocks
			}
			tryFixes(t, judge, slices.DeleteFunc(slices.Clone(projects), func(folder string) bool {
				return !strings.Contains(read(t, folder+"/Pulumi.yaml"), "runtime: "+runtime)
			}))
		})
	}
}

func rendered(t *testing.T, folder string) ([]any, string) {
	got := renderOurs(t, folder, schema.Newest)
	if got.Failed {
		return nil, fmt.Sprint(got.errors())
	}
	return got.Objects, ""
}

func runUnderMocks(t *testing.T, folder string) ([]any, string) {
	compiled := t.TempDir()
	compile := exec.CommandContext(t.Context(), testenv.Program(t, "tsc"),
		"--noCheck", "--module", "commonjs", "--target", "es2022", "--outDir", compiled, filepath.Join(folder, "index.ts"))
	if output, err := compile.CombinedOutput(); err != nil {
		return nil, fmt.Sprintf("%v: %s", err, output)
	}
	run := exec.CommandContext(t.Context(), testenv.Program(t, "node"), "-e", strings.Replace(underMocks, "console.log(", `console.log("---", `, 1))
	run.Dir, run.Env = compiled, append(os.Environ(), "NODE_PATH="+os.Getenv("PULUMI_NODE_MODULES"))
	output, err := run.CombinedOutput()
	if err != nil {
		return nil, fmt.Sprintf("%v: %s", err, output)
	}
	var objects []any
	for _, made := range decodeObjects(t, []byte(strings.ReplaceAll(string(output), "--- {", "---\n{"))) {
		fields, _ := made.(map[string]any)
		objects = append(objects, map[string]any{"kind": fmt.Sprint(fields["type"], " ", fields["name"]), "inputs": fields["inputs"]})
	}
	return objects, ""
}

// output is what a tool makes of a folder: every scalar by its path, or nil if the tool refuses.
type output map[string]any

var checksum = regexp.MustCompile(`^[0-9a-f]{64}$`)

func (real tool) output(t *testing.T, folder string) output {
	objects, refusal := real.build(t, folder)
	if refusal != "" {
		return nil
	}
	leaves, counts := output{}, map[string]int{}
	var add func(path string, value any)
	add = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for key, child := range value {
				add(path+"."+key, child)
			}
		case []any:
			for i, child := range value {
				add(fmt.Sprintf("%s[%d]", path, i), child)
			}
		case nil:
		case string:
			// The checksum of a template's text changes with its layout.
			leaves[path] = checksum.ReplaceAllString(value, "checksum")
		default:
			leaves[path] = value
		}
	}
	for _, object := range objects {
		fields, _ := object.(map[string]any)
		// A name may be random, so objects go by their place among those of their kind.
		kind := fmt.Sprint(fields["kind"])
		add(fmt.Sprintf("%s[%d]", kind, counts[kind]), object)
		counts[kind]++
	}
	return leaves
}

// changesTo returns the paths at which two outputs differ.
func (o output) changesTo(other output) []string {
	paths := slices.AppendSeq(slices.Collect(maps.Keys(o)), maps.Keys(other))
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return reflect.DeepEqual(o[path], other[path]) })
}

// tryFixes holds that a safe fix changes a tool's output only where a slip had changed it, and there back to what it was.
func tryFixes(t *testing.T, real tool, folders []string) {
	if len(folders) == 0 {
		t.Fatal("there is nothing to make slips in")
	}
	// sound is a folder as it stands. It has no output if it has safe fixes already.
	type sound struct {
		output
		written []string
	}
	known := map[string]*sound{}
	random := rand.New(rand.NewPCG(*seedFlag, 0))
	counts := map[string]int{}
	const repaired = "get the original output back"
	for slips, tries := 0, 0; (slips < *fixesFlag || counts[repaired] == 0) && tries < 200**fixesFlag; tries++ {
		folder := folders[random.IntN(len(folders))]
		if known[folder] == nil {
			known[folder] = &sound{written: real.written(folder)}
			// What is out of sight, such as a remote base, is not for the tool to fetch.
			if s := known[folder]; len(renderOurs(t, folder, schema.Newest).Unread) == 0 && len(safeFixes(t, folder, s.written)) == 0 {
				s.output = real.output(t, folder)
			}
		}
		original := known[folder]
		if len(original.output) == 0 || len(original.written) == 0 {
			continue
		}
		file := original.written[random.IntN(len(original.written))]
		text, err := os.ReadFile(file)
		if err != nil {
			continue
		}
		slipped := fixableSlipIn(random, string(text))
		if slipped == string(text) {
			continue
		}
		slips++
		write(t, file, slipped)
		changes := safeFixes(t, folder, original.written)
		if len(changes) == 0 {
			counts["have no safe fix"]++
			write(t, file, string(text))
			continue
		}
		before, story := real.output(t, folder), diff.Diff("original", text, file, []byte(slipped))
		for _, change := range changes {
			write(t, change.Path, change.After.Content)
			story = append(story, diff.Diff("slipped", []byte(change.Before.Content), change.Path, []byte(change.After.Content))...)
		}
		after := real.output(t, folder)
		for _, change := range changes {
			write(t, change.Path, change.Before.Content)
		}
		write(t, file, string(text))

		changed, stillWrong := before.changesTo(after), original.changesTo(after)
		if len(stillWrong) > 0 {
			// What is random, or tells the time, differs between two runs on one text.
			unsteady := original.changesTo(real.output(t, folder))
			isUnsteady := func(path string) bool { return slices.Contains(unsteady, path) }
			changed, stillWrong = slices.DeleteFunc(changed, isUnsteady), slices.DeleteFunc(stillWrong, isUnsteady)
		}
		isHarm := func(path string) bool {
			// A value that the slip has put in the wrong place may get the type of that place.
			isRetyped := original.output[path] == nil && before[path] != nil && fmt.Sprint(before[path]) == fmt.Sprint(after[path])
			// Our own rendering of a program cannot judge a conversion such as Number(port).
			return slices.Contains(stillWrong, path) && !isRetyped && after[path] != "<unknown>"
		}
		switch harm := slices.IndexFunc(changed, isHarm); {
		case harm >= 0:
			counts["are harmed"]++
			path := changed[harm]
			t.Errorf("%s: %s was %#v, then %#v, and is fixed to %#v\n%s", folder, path, original.output[path], before[path], after[path], story)
		case len(changed) == 0:
			counts["keep their output"]++
		case len(stillWrong) == 0:
			counts[repaired]++
		default:
			counts["change only where they are wrong"]++
		}
	}
	for _, outcome := range slices.Sorted(maps.Keys(counts)) {
		t.Logf("%d %s", counts[outcome], outcome)
	}
	if counts[repaired] == 0 {
		t.Error("no slip was repaired")
	}
}

// safeFixes returns what lint --fix would save.
func safeFixes(t *testing.T, folder string, written []string) []workspace.Change {
	paths := []string{folder}
	for _, file := range written {
		if _, err := os.Stat(file); err == nil && !strings.HasPrefix(file, folder+"/") {
			paths = append(paths, file)
		}
	}
	w, inputs, _ := workspace.Open(paths, workspace.Stdin{}, workspace.Options{Release: schema.Newest})
	repair := w.Fix(t.Context(), inputs, engine.SafeFixes)
	if len(repair.After.Failures) > 0 {
		t.Errorf("%s: %v", folder, repair.After.Failures)
	}
	return repair.Changes
}

func read(t *testing.T, file string) string {
	text, err := os.ReadFile(file)
	check(t, err)
	return string(text)
}

func write(t *testing.T, file, text string) { check(t, os.WriteFile(file, []byte(text), 0o644)) }

// respellings each change one match of a pattern within a line.
var respellings = []struct {
	pattern *regexp.Regexp
	change  func(random *rand.Rand, parts []string) string
}{
	{regexp.MustCompile(`[A-Za-z]{4,}`), func(random *rand.Rand, parts []string) string {
		letters, i := []byte(parts[0]), 1+random.IntN(len(parts[0])-2)
		letters[i], letters[i+1] = letters[i+1], letters[i]
		return string(letters)
	}},
	{regexp.MustCompile(`\w*[A-Z]\w*`), func(_ *rand.Rand, parts []string) string { return strings.ToLower(parts[0]) }},
	{regexp.MustCompile(`([a-z])_([a-z])`), func(_ *rand.Rand, parts []string) string { return parts[1] + strings.ToUpper(parts[2]) }},
	{regexp.MustCompile(`["']([\d.]+|true|false)["']`), func(_ *rand.Rand, parts []string) string { return parts[1] }},
	{regexp.MustCompile(`(: |=)(\d+|[Tt]rue|[Ff]alse)\b`), func(_ *rand.Rand, parts []string) string { return parts[1] + `"` + parts[2] + `"` }},
	{regexp.MustCompile(` \| quote`), func(*rand.Rand, []string) string { return "" }},
	{regexp.MustCompile(`\[([^\[\],]+)\]`), func(_ *rand.Rand, parts []string) string { return parts[1] }},
	{regexp.MustCompile(`^( *)- `), func(_ *rand.Rand, parts []string) string { return parts[1] + "  " }},
	{regexp.MustCompile(`^( *)  (\w+:)`), func(_ *rand.Rand, parts []string) string { return parts[1] + "- " + parts[2] }},
	{regexp.MustCompile(`^( *)(\w+:)`), func(_ *rand.Rand, parts []string) string { return parts[1] + "- " + parts[2] }},
}

// fixableSlipIn returns a text with one mistake of a sort that may have a fix, or else the same text.
func fixableSlipIn(random *rand.Rand, text string) string {
	lines := slices.Collect(strings.Lines(text))
	if len(lines) < 2 {
		return text
	}
	i := random.IntN(len(lines))
	line, indentOf := lines[i], func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
	if content := strings.TrimSpace(line); content == "" || content[0] == '#' {
		return text
	}
	switch choice := random.IntN(len(respellings) + 2); {
	case choice < len(respellings):
		respelling := respellings[choice]
		if found := respelling.pattern.FindAllStringIndex(line, -1); found != nil {
			at := found[random.IntN(len(found))]
			lines[i] = line[:at[0]] + respelling.change(random, respelling.pattern.FindStringSubmatch(line[at[0]:at[1]])) + line[at[1]:]
		}
	case strings.HasSuffix(line, ",\n"):
		// An entry of a program moves in or out when it passes a line that opens or closes a bracket.
		if j := i + 2*random.IntN(2) - 1; j >= 0 && j < len(lines) && indentOf(lines[j]) <= indentOf(line) {
			lines[i], lines[j] = lines[j], line
		}
	default:
		// An entry of YAML moves with all that is beneath it.
		inward := random.IntN(2) == 0
		for j := i; j < len(lines) && (j == i || indentOf(lines[j]) > indentOf(line)); j++ {
			if inward {
				lines[j] = "  " + lines[j]
			} else {
				lines[j] = strings.TrimPrefix(lines[j], "  ")
			}
		}
	}
	return strings.Join(lines, "")
}
