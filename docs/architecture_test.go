package docs_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "pulumi-k8s-lsp/"

// layers lists the packages from top to bottom. A package belongs to the
// longest prefix here, and imports only from its own entry or a lower layer.
var layers = [][]string{
	{"cmd", "internal/differential", "internal/markertest", "internal/release", "docs", "editors"},
	{"lsp"},
	{"internal/workspace", "internal/assist", "internal/report", "internal/cluster"},
	{"analysis"},
	{"schema"},
	{"internal/engine"},
	{"internal/pulled", "internal/settings", "internal/ignore"},
	{"internal/external", "internal/chartrepo"},
	{"internal/load"},
	{"internal/rules"},
	{"internal/merge", "internal/revision"},
	{"internal/index", "internal/schema", "internal/files"},
	{"internal/syntax", "internal/download", "internal/testenv"},
	{"internal/atomicfile", "internal/collector", "internal/secrecy", "internal/reads", "internal/parallel", "internal/failures"},
}

// confined gives the only package that may import each of these.
var confined = map[string]string{"go.lsp.dev/": "lsp", "k8s.io/client-go/": "internal/cluster", "github.com/spf13/": "cmd"}

func placeOf(pkg string) (layer int, entry string) {
	for i, entries := range layers {
		for _, prefix := range entries {
			if strings.HasPrefix(pkg+"/", prefix+"/") && len(prefix) > len(entry) {
				layer, entry = i, prefix
			}
		}
	}
	return layer, entry
}

// eachSource calls visit for each Go file of the product.
func eachSource(t *testing.T, visit func(pkg, name string, file *ast.File)) {
	err := filepath.WalkDir("..", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if slices.Contains([]string{"gen", "node_modules", "testdata", ".git"}, entry.Name()) && entry.IsDir() {
			return filepath.SkipDir
		}
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
		if name = filepath.ToSlash(name)[len("../"):]; err == nil {
			visit(path.Dir(name), name, file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestImportsRunOneWay(t *testing.T) {
	eachSource(t, func(pkg, name string, file *ast.File) {
		layer, entry := placeOf(pkg)
		if entry == "" {
			t.Errorf("%s is in no layer", pkg)
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if own, isOurs := strings.CutPrefix(imported, module); isOurs {
				if itsLayer, itsEntry := placeOf(own); itsLayer <= layer && itsEntry != entry {
					t.Errorf("%s imports %s, which is not below it", name, own)
				}
			}
			for prefix, only := range confined {
				if strings.HasPrefix(imported, prefix) && entry != only && entry != "internal/differential" {
					t.Errorf("%s imports %s, which belongs in %s", name, imported, only)
				}
			}
		}
	})
}

func TestPublicSignaturesNameNoInternalType(t *testing.T) {
	eachSource(t, func(pkg, name string, file *ast.File) {
		if !slices.Contains([]string{"lsp", "analysis", "schema"}, pkg) {
			return
		}
		internal := map[string]bool{}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			local := path.Base(imported)
			if spec.Name != nil {
				local = spec.Name.Name
			}
			internal[local] = strings.Contains(imported, "internal/")
		}
		ast.FileExports(file)
		ast.Inspect(file, func(node ast.Node) bool {
			if selector, ok := node.(*ast.SelectorExpr); ok {
				if from, ok := selector.X.(*ast.Ident); ok && internal[from.Name] {
					t.Errorf("%s exports %s.%s", name, from.Name, selector.Sel.Name)
				}
			}
			switch node := node.(type) {
			case *ast.BlockStmt, *ast.CallExpr:
				return false
			case *ast.TypeSpec:
				// A type defined from another is a new, opaque one; an alias is not.
				_, defined := node.Type.(*ast.SelectorExpr)
				return !defined || node.Assign.IsValid()
			case *ast.ValueSpec:
				return node.Type != nil || !strings.HasPrefix(node.Names[0].Name, "Err")
			case *ast.FuncDecl:
				return node.Name.IsExported()
			}
			return true
		})
	})
}
