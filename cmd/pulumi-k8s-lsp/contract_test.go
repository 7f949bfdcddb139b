package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/markertest"
	"pulumi-k8s-lsp/internal/report"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/settings"
	"pulumi-k8s-lsp/lsp"
)

// TestContract holds the program to all that a release has promised. With -update
// it records what is new; nothing lets it drop a promise but editing the file.
func TestContract(t *testing.T) {
	const path = "testdata/contract.golden"
	stored, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	promised := strings.FieldsFunc(string(stored), func(r rune) bool { return r == '\n' })
	offered := slices.Concat(commandLine(rootCommand()), exitStatuses(), reportKeys(t), serverCommands(t), editorSettings(t), exports(t),
		settingKeys("setting ", settings.Kind(engine.Registry()).Type()))
	for _, format := range report.Formats() {
		offered = append(offered, "format "+format)
	}
	for _, rule := range engine.Registry().Rules() {
		offered = append(offered, "rule "+rule.ID)
	}
	for _, promise := range promised {
		if !slices.Contains(offered, promise) {
			t.Errorf("broken promise: %s", promise)
		}
	}
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(promised, offered))))
	if *markertest.Update {
		if err := os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if len(all) > len(promised) {
		t.Errorf("%d new promises; if they are meant to last, run: go test ./cmd/... -run Contract -update", len(all)-len(promised))
	}
}

func commandLine(command *cobra.Command) []string {
	promises := []string{"command " + command.CommandPath()}
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		promises = append(promises, fmt.Sprintf("flag %s --%s %s %q", command.CommandPath(), flag.Name, flag.Value.Type(), flag.DefValue))
		if flag.Shorthand != "" {
			promises = append(promises, fmt.Sprintf("flag %s -%s is --%s", command.CommandPath(), flag.Shorthand, flag.Name))
		}
	})
	for _, below := range command.Commands() {
		promises = append(promises, commandLine(below)...)
	}
	return promises
}

// exitStatuses pins the numbers; the scripts pin when each is used.
func exitStatuses() []string {
	return []string{fmt.Sprintf("exit %d on findings", int(exitFindings)), fmt.Sprintf("exit %d on failure", int(exitFailure))}
}

func reportKeys(t *testing.T) (promises []string) {
	const manifests = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, immutable: true}\n---\napiVersion: example.com/v1\nkind: Pool\n"
	var written bytes.Buffer
	var decoded any
	run := markertest.Lint(t, markertest.DefaultRelease, map[string]string{"a.yaml": manifests})
	if report.Write(&written, "json", run, report.Options{}) != nil || json.Unmarshal(written.Bytes(), &decoded) != nil {
		t.Fatalf("no report: %s", &written)
	}
	var visit func(path string, value any)
	visit = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for key, inner := range value {
				visit(path+"."+key, inner)
			}
		case []any:
			for _, item := range value {
				visit(path+"[]", item)
			}
		default:
			promises = append(promises, fmt.Sprintf("report %s %T", path, value))
		}
	}
	visit("", decoded)
	return promises
}

func settingKeys(prefix string, t *schema.Type) (promises []string) {
	for _, field := range t.Fields {
		promises = append(promises, prefix+field.Name)
		if item := field.Type.Elem; item != nil {
			promises = append(promises, settingKeys(prefix+field.Name+"[].", item)...)
		}
	}
	return promises
}

func serverCommands(t *testing.T) (promises []string) {
	var in, out bytes.Buffer
	for _, message := range []string{`"id":1,"method":"initialize","params":{"capabilities":{}}`, `"id":2,"method":"shutdown"`, `"method":"exit"`} {
		body := `{"jsonrpc":"2.0",` + message + "}"
		fmt.Fprintf(&in, "Content-Length: %d\r\n\r\n%s", len(body), body)
	}
	if err := lsp.Serve(t.Context(), &in, &out, lsp.Options{}); err != nil {
		t.Fatal(err)
	}
	var provider struct{ Commands []string }
	_, rest, _ := strings.Cut(out.String(), `"executeCommandProvider":`)
	if err := json.NewDecoder(strings.NewReader(rest)).Decode(&provider); err != nil {
		t.Fatal(err)
	}
	for _, command := range provider.Commands {
		promises = append(promises, "lsp command "+command)
	}
	return promises
}

func editorSettings(t *testing.T) (promises []string) {
	var extension struct {
		Contributes struct {
			Configuration struct{ Properties map[string]any }
		}
	}
	manifest, err := os.ReadFile("../../editors/vscode/package.json")
	if err != nil || json.Unmarshal(manifest, &extension) != nil {
		t.Fatalf("cannot read the extension's manifest: %v", err)
	}
	for name := range extension.Contributes.Configuration.Properties {
		promises = append(promises, "editor setting "+name)
	}
	return promises
}

func exports(t *testing.T) (promises []string) {
	for _, pkg := range []string{"analysis", "lsp", "schema"} {
		paths, _ := filepath.Glob("../../" + pkg + "/*.go")
		for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
			if err != nil {
				t.Fatal(err)
			}
			ast.FileExports(file)
			for _, name := range declaredIn(file) {
				promises = append(promises, "go "+pkg+"."+name)
			}
		}
	}
	return promises
}

func declaredIn(file *ast.File) (names []string) {
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			name := node.Name.Name
			if node.Recv != nil {
				name = "(" + types.ExprString(node.Recv.List[0].Type) + ")." + name
			}
			if node.Name.IsExported() {
				names = append(names, name+" "+types.ExprString(node.Type))
			}
		case *ast.ValueSpec:
			for _, name := range node.Names {
				names = append(names, name.Name)
			}
		case *ast.TypeSpec:
			names = append(names, node.Name.Name)
			if structure, ok := node.Type.(*ast.StructType); ok {
				for _, field := range structure.Fields.List {
					for _, name := range field.Names {
						names = append(names, node.Name.Name+"."+name.Name+" "+types.ExprString(field.Type))
					}
				}
			}
		default:
			return true
		}
		return false
	})
	return names
}
