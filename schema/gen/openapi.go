package main

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"strconv"

	"k8s.io/gengo/v2/generator"
	"k8s.io/gengo/v2/types"
	"k8s.io/kube-openapi/cmd/openapi-gen/args"
	"k8s.io/kube-openapi/pkg/generators"
)

// definer asks kube-openapi's generator for the definitions of types. The
// generator answers in Go code. That code is one literal, so it is read rather
// than compiled, which would take minutes for each release.
type definer struct {
	universe  types.Universe
	context   *generator.Context
	generator generator.Generator
}

func newDefiner(context *generator.Context) *definer {
	d := &definer{universe: context.Universe, context: context}
	d.generator = generators.GetOpenAPITargets(context, &args.Args{OutputPkg: "scratch"}, nil)[0].Generators(context)[0]
	maps.Copy(context.Namers, d.generator.Namers(context))

	// For every type, the generator searches the whole universe for enums, so it gets one with nothing else.
	context.Universe = types.Universe{}
	for _, pkg := range d.universe {
		for name, typ := range pkg.Types {
			if typ.Kind == types.Builtin || parseTags(typ.CommentLines).has("enum") {
				context.Universe.Package(pkg.Path).Types[name] = typ
			}
			// Without this method, references are spelt as Go names, as in older releases.
			delete(typ.Methods, "OpenAPIModelName")
		}
		for name, constant := range pkg.Constants {
			if parseTags(constant.Underlying.CommentLines).has("enum") {
				context.Universe.Package(pkg.Path).Constants[name] = constant
			}
		}
	}
	return d
}

// define returns the spec.Schema literal of a struct.
func (d *definer) define(typ *types.Type) (literal, error) {
	code := bytes.NewBufferString("package scratch\n")
	if err := d.generator.GenerateType(d.context, typ, code); err != nil {
		return literal{}, err
	}
	file, err := parser.ParseFile(token.NewFileSet(), "", code.Bytes(), parser.SkipObjectResolution)
	if err != nil {
		return literal{}, err
	}
	var definition literal
	ast.Inspect(file, func(node ast.Node) bool {
		if statement, ok := node.(*ast.ReturnStmt); ok {
			definition = literal{statement.Results[0]}.get("Schema")
		}
		return !definition.exists()
	})
	if !definition.exists() {
		return literal{}, fmt.Errorf("%s defines its own schema; add it to the scalars", typ.Name)
	}
	return definition, nil
}

// literal is a value in generated code. Asking for what it lacks gives the zero literal.
type literal struct{ expr ast.Expr }

func (l literal) exists() bool { return l.expr != nil }

// get follows the names of struct fields and map keys.
func (l literal) get(path ...string) literal {
	for _, key := range path {
		l = l.entries()[key]
	}
	return l
}

func (l literal) entries() map[string]literal {
	entries := map[string]literal{}
	for _, element := range l.elements() {
		if entry, ok := element.(*ast.KeyValueExpr); ok {
			entries[literal{entry.Key}.text()] = literal{entry.Value}
		}
	}
	return entries
}

func (l literal) texts() []string {
	var texts []string
	for _, element := range l.elements() {
		texts = append(texts, literal{element}.text())
	}
	return texts
}

func (l literal) elements() []ast.Expr {
	switch expr := l.expr.(type) {
	case *ast.UnaryExpr:
		return literal{expr.X}.elements()
	case *ast.CompositeLit:
		return expr.Elts
	}
	return nil
}

// text returns a string's value, a number's digits, a name, or the argument of ref("…").
func (l literal) text() string {
	switch expr := l.expr.(type) {
	case *ast.BasicLit:
		if text, err := strconv.Unquote(expr.Value); err == nil {
			return text
		}
		return expr.Value
	case *ast.Ident:
		return expr.Name
	case *ast.SelectorExpr:
		return expr.Sel.Name
	case *ast.CallExpr:
		if len(expr.Args) == 1 {
			return literal{expr.Args[0]}.text()
		}
	}
	return ""
}

// isConstant reports whether text is the name of a package's constant.
func (l literal) isConstant() bool {
	_, ok := l.expr.(*ast.SelectorExpr)
	return ok
}
