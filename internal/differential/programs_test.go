package differential_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/load/pulumi"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/testenv"
)

const underMocks = `
require("@pulumi/pulumi").runtime.setMocks({
	newResource: ({ type, name, inputs }) => (console.log(JSON.stringify({ type, name, inputs })), { id: name, state: inputs }),
	call: ({ inputs }) => inputs,
}, "shop", "test").then(() => require("./index.js"));`

// TestProgramsUnderMocks holds that Pulumi's SDKs make the resources that we see, and that each value we know is the real input.
func TestProgramsUnderMocks(t *testing.T) {
	modules := os.Getenv("PULUMI_NODE_MODULES")
	if modules == "" {
		testenv.Lacking(t, "needs PULUMI_NODE_MODULES, a node_modules folder with Pulumi's SDKs; it also downloads those for Go")
	}
	run := func(t *testing.T, folder, program string, args ...string) string {
		command := exec.CommandContext(t.Context(), testenv.Program(t, program), args...)
		command.Dir, command.Env = folder, append(os.Environ(), "NODE_PATH="+modules, "CGO_ENABLED=0")
		output, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return string(output)
	}
	t.Run("go", func(t *testing.T) {
		folder := filepath.Join("testdata", "programs", "go")
		compareProgram(t, folder, run(t, folder, "go", "test", "-count=1", "-v", "-vet=off", "."))
	})
	t.Run("typescript", func(t *testing.T) {
		folder, compiled := filepath.Join("testdata", "programs", "typescript"), t.TempDir()
		run(t, folder, "tsc", "--noCheck", "--module", "commonjs", "--target", "es2022", "--outDir", compiled, "index.ts")
		compareProgram(t, folder, run(t, compiled, "node", "-e", underMocks))
	})
}

func compareProgram(t *testing.T, folder, printed string) {
	real := map[string]any{}
	for line := range strings.Lines(printed) {
		var made struct {
			Type, Name string
			Inputs     map[string]any
		}
		if json.Unmarshal([]byte(line), &made) == nil && strings.HasPrefix(made.Type, "kubernetes:") {
			real[made.Type[strings.LastIndexByte(made.Type, ':')+1:]+" "+made.Name] = made.Inputs
		}
	}
	workspace := files.NewReader(files.FromFS(os.DirFS(folder)), nil)
	text, err := workspace.Read("/Pulumi.yaml")
	check(t, err)
	target := pulumi.Build(workspace, schema.Bundled(schema.Newest), &syntax.Source{Path: "/Pulumi.yaml", Text: text})
	pulumi.FillNames(target)
	known := 0
	for _, object := range target.Objects {
		name := object.Kind + " " + object.Deployer.(*pulumi.Resource).Name.Text
		if real[name] == nil {
			t.Errorf("the SDK makes no %s", name)
			continue
		}
		known += compareInput(t, name, object.Root, real[name])
		delete(real, name)
	}
	if len(real) > 0 || known < 30 {
		t.Errorf("%d values are known, and these resources are not seen: %v", known, real)
	}
}

// compareInput returns the number of known scalars.
func compareInput(t *testing.T, at string, ours *syntax.Node, real any) (known int) {
	entries, _ := real.(map[string]any)
	items, _ := real.([]any)
	switch {
	case !ours.Known():
	case ours.Kind == syntax.Mapping:
		for _, entry := range ours.Items {
			known += compareInput(t, at+"."+entry.Key, entry, entries[entry.Key])
		}
		for key, value := range entries {
			if ours.Get(key) == nil && value != nil && key != "apiVersion" && key != "kind" {
				t.Errorf("%s has %s: %v", at, key, value)
			}
		}
	case ours.Kind == syntax.List:
		certain := slices.DeleteFunc(slices.Clone(ours.Items), func(item *syntax.Node) bool { return item.Kind == syntax.Choice })
		if len(items) < len(certain) || ours.Complete() && len(items) > len(ours.Items) {
			t.Fatalf("%s has %d items, not %d", at, len(items), len(ours.Items))
		}
		for i := 0; i < len(certain) && certain[i] == ours.Items[i]; i++ {
			known += compareInput(t, fmt.Sprintf("%s[%d]", at, i), certain[i], items[i])
		}
	default:
		got, _ := json.Marshal(ours.Value())
		if want, _ := json.Marshal(real); string(got) != string(want) {
			t.Errorf("%s is %s, not %s", at, want, got)
		}
		return 1
	}
	return known
}
