package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"io/fs"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"go.lsp.dev/jsonrpc2"
	"sigs.k8s.io/yaml"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/markertest"
	"pulumi-k8s-lsp/internal/pulled"
	"pulumi-k8s-lsp/internal/report"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/settings"
	"pulumi-k8s-lsp/lsp"
)

// TestContract holds the program to all that a release has promised. With -update
// it records what is new; nothing lets it drop a promise but editing the file.
func TestContract(t *testing.T) {
	const path = "testdata/contract.golden"
	promised := strings.FieldsFunc(string(read(t, path)), func(r rune) bool { return r == '\n' })
	offered := slices.Concat(commandLine(completeRoot()), exitStatuses(), names(), reportKeys(t), baselineLines(t), pulledKeys(t),
		settingKeys("setting ", settings.Kind(engine.Registry()).Type()), serverPromises(t), integrations(t), exports(t))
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

// completeRoot includes what cobra adds only when it runs.
func completeRoot() *cobra.Command {
	root := rootCommand()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	return root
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

func prefixed[T any](prefix string, values ...T) (promises []string) {
	for _, value := range values {
		promises = append(promises, fmt.Sprint(prefix, " ", value))
	}
	return promises
}

// names are the words that users write, or match in reports.
func names() []string {
	promises := slices.Concat(prefixed("format", report.Formats()...), prefixed("fail-on", slices.Collect(maps.Keys(thresholds))...),
		prefixed("severity", 0, rules.Error, rules.Warning, rules.Info, rules.Hint), prefixed("file", settings.Name, pulled.DefaultFolder))
	for _, rule := range engine.Registry().Rules() {
		promises = append(promises, "rule "+rule.ID, "group "+string(rule.Group))
	}
	return promises
}

// jsonKeys gives the path and type of each value. A format's version is a promise in itself.
func jsonKeys(t *testing.T, prefix string, text []byte) (promises []string) {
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
			promises = append(promises, fmt.Sprintf("%s %s %T", prefix, path, value))
			if path == ".version" || path == ".formatVersion" {
				promises = append(promises, fmt.Sprintf("%s %s is %v", prefix, path, value))
			}
		}
	}
	var decoded any
	must(t, json.Unmarshal(text, &decoded))
	visit("", decoded)
	return promises
}

func must(t *testing.T, err error) {
	if t.Helper(); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path ...string) []byte {
	text, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return text
}

// sample has a finding with all its optional parts, and a kind with no schema.
const sample = `---
# Source: chart/templates/a.yaml
apiVersion: v1
kind: ConfigMap
metadata: {name: a, immutable: true}
---
apiVersion: example.com/v1
kind: Pool
`

func reportKeys(t *testing.T) []string {
	run := markertest.Lint(t, markertest.DefaultRelease, map[string]string{"a.yaml": sample})
	run.Baselined, run.Advice = 1, &engine.Advice{Notes: []string{"a note"}}
	var written bytes.Buffer
	must(t, report.Write(&written, "json", run, report.Options{}))
	return jsonKeys(t, "report", written.Bytes())
}

// baselineLines pins the fingerprint too, since a change would bring back every known finding.
func baselineLines(t *testing.T) (promises []string) {
	folder, root := t.TempDir(), rootCommand()
	must(t, os.WriteFile(filepath.Join(folder, "a.yaml"), []byte(sample), 0o644))
	root.SetArgs([]string{"lint", folder, "--write-baseline", "--baseline", filepath.Join(folder, "known.json")})
	root.SetOut(io.Discard)
	must(t, root.Execute())
	return prefixed("baseline", strings.Join(strings.Fields(string(read(t, folder, "known.json"))), ""))
}

// pulledKeys pins what a pull writes; pulled.txtar pins that it can be read.
func pulledKeys(t *testing.T) []string {
	var contents pulled.Contents
	must(t, json.Unmarshal([]byte(`{"KubernetesVersion": "v1.34.3", "CRDs": [{"metadata": {"name": "pools.example.com"}}],
		"OpenAPI": {"apps/v1": {"paths": {"/a": {"post": {"x-kubernetes-group-version-kind": {"group": "apps", "kind": "A"}}}}}}}`), &contents))
	folder := filepath.Join(t.TempDir(), "pulled")
	must(t, contents.Write(folder))
	files, _ := fs.Glob(os.DirFS(folder), "*/*")
	return append(jsonKeys(t, "pulled", read(t, folder, pulled.IndexName)), prefixed("pulled file", append(files, pulled.IndexName)...)...)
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

func serverPromises(t *testing.T) []string {
	client, server := net.Pipe()
	go func() { _ = lsp.Serve(t.Context(), server, server, lsp.Options{}) }()
	conn := jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(client))
	conn.Go(t.Context(), func(context.Context, *jsonrpc2.Request) (any, error) { return nil, nil })
	defer func() { _ = conn.Close() }()

	var hello struct {
		Capabilities struct {
			Commands struct {
				Names []string `json:"commands"`
			} `json:"executeCommandProvider"`
			Actions struct {
				Kinds []string `json:"codeActionKinds"`
			} `json:"codeActionProvider"`
		} `json:"capabilities"`
	}
	var status jsonrpc2.RawMessage
	capabilities := json.RawMessage(`{"textDocument": {"codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix", "source"]}}}}}`)
	_, err := conn.Call(t.Context(), "initialize", map[string]any{"capabilities": capabilities}, &hello)
	must(t, err)
	must(t, conn.Notify(t.Context(), "textDocument/didOpen", map[string]any{"textDocument": map[string]any{"uri": "untitled:a", "text": sample}}))
	_, err = conn.Call(t.Context(), "workspace/executeCommand", map[string]any{"command": "pulumi-k8s-lsp.status", "arguments": []any{map[string]any{"uri": "untitled:a"}}}, &status)
	must(t, err)
	return slices.Concat(prefixed("lsp command", hello.Capabilities.Commands.Names...), prefixed("lsp action", hello.Capabilities.Actions.Kinds...), jsonKeys(t, "lsp status", status))
}

// integrations are the names in the VS Code extension, the GitHub action and the pre-commit hooks.
func integrations(t *testing.T) []string {
	var extension struct {
		Contributes struct {
			Commands      []struct{ Command string }
			Configuration struct{ Properties map[string]any }
		}
	}
	var action struct{ Inputs map[string]any }
	var hooks []struct{ ID string }
	must(t, json.Unmarshal(read(t, "../../editors/vscode/package.json"), &extension))
	must(t, yaml.Unmarshal(read(t, "../../action.yml"), &action))
	must(t, yaml.Unmarshal(read(t, "../../.pre-commit-hooks.yaml"), &hooks))
	promises := slices.Concat(prefixed("editor setting", slices.Collect(maps.Keys(extension.Contributes.Configuration.Properties))...),
		prefixed("action input", slices.Collect(maps.Keys(action.Inputs))...))
	for _, each := range extension.Contributes.Commands {
		promises = append(promises, "editor command "+each.Command)
	}
	for _, hook := range hooks {
		promises = append(promises, "hook "+hook.ID)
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
