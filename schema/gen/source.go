package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strconv"
	"strings"
)

// toolchain is the Go release that the newest k8s.io/api asks for.
const toolchain = "go1.27.3"

// pin names the module versions of a release. The other modules default to api's version.
type pin struct {
	minor                       int
	api, extensions, aggregator string
}

// sources holds the declarations of a release's packages, by names such as core/v1.Pod.
type sources struct {
	types     map[string]*declaration
	constants map[string]constant
	// results holds what argument-less methods return, by names such as batch/v1.Job.APILifecycleRemoved.
	results map[string][]ast.Expr
}

// declaration is a type with its comments and the file that gives its identifiers meaning.
type declaration struct {
	file *sourceFile
	expr ast.Expr
	doc  []string
	// tags also has those of the comment block above doc, where genclient tags live.
	tags tags
}

type constant struct{ typeName, value, doc string }

type sourceFile struct {
	pkg     string
	imports map[string]string
}

func readSources(pin pin) (*sources, error) {
	s := &sources{types: map[string]*declaration{}, constants: map[string]constant{}, results: map[string][]ast.Expr{}}
	type module struct{ path, version, packages string }
	modules := []module{
		{"k8s.io/api", pin.api, "*/v*"},
		{"k8s.io/apimachinery", pin.api, "pkg/apis/meta/v1"},
		{"k8s.io/apiextensions-apiserver", cmp.Or(pin.extensions, pin.api), "pkg/apis/apiextensions/v1*"},
		{"k8s.io/kube-aggregator", cmp.Or(pin.aggregator, pin.api), "pkg/apis/apiregistration/v1*"},
	}
	if pin.minor >= 38 {
		// The CRD types have moved. Read last, they replace the aliases left behind.
		modules = append(modules, module{"k8s.io/apiextensions-api", pin.api, "pkg/apis/apiextensions/v1*"})
	}
	for _, module := range modules {
		dir, err := download(module.path + "@" + module.version)
		if err != nil {
			return nil, err
		}
		files, err := filepath.Glob(filepath.Join(dir, module.packages, "*.go"))
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			if !declaresAPI(filepath.Base(file)) {
				continue
			}
			if err := s.addFile(file); err != nil {
				return nil, err
			}
		}
	}
	return s, nil
}

// download returns the folder of a module in Go's cache.
func download(module string) (string, error) {
	cmd := exec.Command("go", "mod", "download", "-json", module)
	cmd.Dir = os.TempDir()
	cmd.Env = append(os.Environ(), "GOTOOLCHAIN="+toolchain)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	var result struct{ Dir, Error string }
	if json.Unmarshal(out, &result) != nil || result.Error != "" || err != nil {
		return "", fmt.Errorf("download %s: %v %s", module, err, result.Error)
	}
	return result.Dir, nil
}

func declaresAPI(file string) bool {
	return file == "zz_generated.prerelease-lifecycle.go" ||
		!strings.Contains(file, "generated") && !strings.HasSuffix(file, "_test.go")
}

func (s *sources) addFile(name string) error {
	positions := token.NewFileSet()
	parsed, err := parser.ParseFile(positions, name, nil, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	file := &sourceFile{pkg: shortPackage(filepath.ToSlash(filepath.Dir(name))), imports: map[string]string{}}
	for _, spec := range parsed.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		local := path.Base(imported)
		if spec.Name != nil {
			local = spec.Name.Name
		}
		file.imports[local] = shortPackage(imported)
	}
	commentEndingAt := map[int]*ast.CommentGroup{}
	for _, group := range parsed.Comments {
		commentEndingAt[positions.Position(group.End()).Line] = group
	}
	for _, decl := range parsed.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			s.addMethod(file, decl)
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					start := spec.Pos()
					doc := cmp.Or(spec.Doc, decl.Doc)
					if doc != nil {
						start = doc.Pos()
					}
					above := commentEndingAt[positions.Position(start).Line-2]
					s.types[file.pkg+"."+spec.Name.Name] = &declaration{
						file: file, expr: spec.Type, doc: commentLines(doc),
						tags: parseTags(append(commentLines(above), commentLines(doc)...)),
					}
				case *ast.ValueSpec:
					if decl.Tok == token.CONST {
						s.addConstant(file, spec)
					}
				}
			}
		}
	}
	return nil
}

func (s *sources) addMethod(file *sourceFile, method *ast.FuncDecl) {
	if method.Recv == nil || method.Body == nil || len(method.Body.List) != 1 {
		return
	}
	if statement, ok := method.Body.List[0].(*ast.ReturnStmt); ok {
		s.results[file.resolve(method.Recv.List[0].Type)+"."+method.Name.Name] = statement.Results
	}
}

func (s *sources) addConstant(file *sourceFile, spec *ast.ValueSpec) {
	if len(spec.Values) != 1 {
		return
	}
	typ, value := spec.Type, spec.Values[0]
	if conversion, ok := value.(*ast.CallExpr); ok && len(conversion.Args) == 1 {
		typ, value = conversion.Fun, conversion.Args[0]
	}
	text, ok := stringLiteral(value)
	if !ok {
		other, found := s.constants[file.resolve(value)]
		if !found {
			return
		}
		text = other.value
	}
	name := spec.Names[0].Name
	doc := strings.TrimPrefix(strings.Join(strings.Fields(spec.Doc.Text()), " "), name)
	s.constants[file.pkg+"."+name] = constant{file.resolve(typ), text, strings.TrimSpace(doc)}
}

// resolve returns the full name of an identifier, seen through a pointer, or "".
func (f *sourceFile) resolve(expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.StarExpr:
		return f.resolve(expr.X)
	case *ast.Ident:
		if !expr.IsExported() {
			return expr.Name
		}
		return f.pkg + "." + expr.Name
	case *ast.SelectorExpr:
		if pkg, ok := expr.X.(*ast.Ident); ok {
			return f.imports[pkg.Name] + "." + expr.Sel.Name
		}
	}
	return ""
}

// shortPackage keeps the last two elements of a package's path: core/v1.
func shortPackage(full string) string {
	return path.Base(path.Dir(full)) + "/" + path.Base(full)
}

func stringLiteral(expr ast.Expr) (string, bool) {
	literal, ok := expr.(*ast.BasicLit)
	if !ok || literal.Kind != token.STRING {
		return "", false
	}
	text, err := strconv.Unquote(literal.Value)
	return text, err == nil
}

func commentLines(group *ast.CommentGroup) []string {
	return strings.Split(strings.TrimRight(group.Text(), "\n"), "\n")
}

// tags holds the values of comment lines such as "+listMapKey=name".
type tags map[string][]string

func parseTags(lines []string) tags {
	found := tags{}
	for _, line := range lines {
		if tag, ok := strings.CutPrefix(strings.TrimSpace(line), "+"); ok {
			name, value, _ := strings.Cut(tag, "=")
			found[name] = append(found[name], value)
		}
	}
	return found
}

func (t tags) has(name string) bool { return t[name] != nil }

func (t tags) first(name string) string {
	if !t.has(name) {
		return ""
	}
	return t[name][0]
}
