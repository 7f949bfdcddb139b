package golang

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"pulumi-k8s-lsp/internal/syntax/script"
)

// Main is the function with which a program starts.
const Main = "main"

func (c *converter) declarations(tree *ast.File) (all []*expr) {
	for i, declaration := range tree.Decls {
		switch declaration := declaration.(type) {
		case *ast.GenDecl:
			for _, declared := range c.general(declaration, script.Shared) {
				all = append(all, shared(declared)...)
			}
		case *ast.FuncDecl:
			end := len(c.source.Text)
			if next := slices.IndexFunc(tree.Decls[i+1:], isSound); next >= 0 {
				end = c.offset(tree.Decls[i+1+next].Pos())
			}
			if declared := c.namedFunction(declaration, end); declared.X.Text == Main && declared.Op == script.OpAssign {
				// What it calls then needs no going through with unknown arguments.
				all = slices.Insert(all, 0, declared)
			} else {
				all = append(all, declared)
			}
		}
	}
	return all
}

func isSound(declaration ast.Decl) bool {
	_, isBad := declaration.(*ast.BadDecl)
	return !isBad
}

// shared returns the declarations of a package's variables that one assignment makes.
func shared(declared *expr) (each []*expr) {
	if declared.Op != script.OpAssign || declared.X.Op == script.OpName {
		return []*expr{declared}
	}
	for _, variable := range declared.X.List {
		each = append(each, assign(script.Shared, variable, opaque()))
	}
	return each
}

// namedFunction converts a function or method. End is where the next declaration starts.
func (c *converter) namedFunction(declaration *ast.FuncDecl, end int) *expr {
	own := name(declaration.Name.Name)
	function := c.functionOf(declaration, declaration.Type, declaration.Body, end)
	if declaration.Recv == nil || len(declaration.Recv.List) != 1 {
		if own.Text == "init" || own.Text == "_" {
			own.Text += " " + strconv.Itoa(function.Start) + c.source.Path
		}
		return assign(script.Shared, own, function)
	}
	field, receiver := declaration.Recv.List[0], name("_")
	if len(field.Names) > 0 {
		receiver.Text = field.Names[0].Name
	}
	if _, isPointer := field.Type.(*ast.StarExpr); isPointer {
		receiver.Flags = script.ByPointer
	}
	function.List = slices.Insert(function.List, 0, receiver)
	return &expr{Op: script.OpField, Flags: script.Shared, Text: typeName(field.Type), X: own, Y: function}
}

// general converts imports, constants, variables and types. Mode is Shared at the top level, and Let elsewhere.
func (c *converter) general(declaration *ast.GenDecl, mode script.Flags) (all []*expr) {
	var previous []ast.Expr
	for i, spec := range declaration.Specs {
		switch spec := spec.(type) {
		case *ast.ImportSpec:
			all = append(all, c.importOf(spec))
		case *ast.TypeSpec:
			all = append(all, assign(mode, name(spec.Name.Name), c.namedType(spec, mode)))
		case *ast.ValueSpec:
			values := spec.Values
			if declaration.Tok == token.CONST && len(values) == 0 {
				values = previous
			}
			c.iota, previous = i, values
			for _, declared := range c.variables(spec, values, mode) {
				if mode == script.Shared && declaration.Tok == token.VAR {
					declared.Y = packageVariable(declared.Y)
				}
				all = append(all, declared)
			}
		}
	}
	return all
}

func (c *converter) variables(spec *ast.ValueSpec, values []ast.Expr, mode script.Flags) (all []*expr) {
	names := &expr{Op: script.OpArray}
	for _, ident := range spec.Names {
		names.List = append(names.List, name(ident.Name))
	}
	switch {
	case c.broken[spec]:
		return []*expr{assign(mode, names, c.unknownOver(spec))}
	case len(values) > 0 && len(values) != len(spec.Names):
		return []*expr{assign(mode, names, c.results(values[0]))}
	}
	for i, variable := range names.List {
		if len(values) > 0 {
			all = append(all, assign(mode, variable, c.expression(values[i])))
		} else {
			all = append(all, assign(mode, variable, &expr{Op: script.OpZero, X: c.typeOf(spec.Type)}))
		}
	}
	return all
}

// packageVariable returns the value of one. One that starts out empty is there to be filled, perhaps by code that is not analysed.
func packageVariable(value *expr) *expr {
	literal := value
	if literal.Op == script.OpAddress {
		literal = literal.X
	}
	if literal.Op == script.OpZero || literal.Op == script.OpComposite && len(literal.List) == 0 {
		return opaque()
	}
	return &expr{Op: script.OpGroup, Flags: script.Var, X: value, Start: value.Start, End: value.End}
}

// pathNoise matches what an import path has around its package's name.
var pathNoise = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^go-|-go$|\.v\d+$|[-.]`) })

func (c *converter) importOf(spec *ast.ImportSpec) *expr {
	path, _ := strconv.Unquote(spec.Path.Value)
	module := &expr{Op: script.OpImport, Text: path}
	own := lastName(path)
	isVersion := len(own) > 1 && own[0] == 'v' && strings.Trim(own[1:], "0123456789") == ""
	switch {
	case spec.Name != nil:
		own = spec.Name.Name
	case isVersion && !strings.Contains(c.source.Text, own+"."):
		// The package at core/v1 is called v1, but that at helm/v3 is called helm. Only its uses tell.
		own = lastName(strings.TrimSuffix(path, "/"+own))
	}
	if own == "." {
		return &expr{Op: script.OpImportAll, Flags: script.Hoisted, X: module}
	}
	return assign(script.Let|script.Lazy|script.Hoisted, name(own), module)
}

func lastName(path string) string {
	return pathNoise().ReplaceAllString(path[strings.LastIndexByte(path, '/')+1:], "")
}

func (c *converter) namedType(spec *ast.TypeSpec, mode script.Flags) *expr {
	if c.broken[spec] {
		return opaque()
	}
	t := c.typeOf(spec.Type)
	if spec.Assign.IsValid() && t.Op != script.OpType {
		return t
	}
	if t.Op != script.OpClass {
		t = c.at(spec, &expr{Op: script.OpClass, Flags: script.Named, Z: t})
	}
	t.Text, t.Flags = spec.Name.Name, t.Flags|mode&script.Shared
	return t
}

var predeclared = map[string]script.Shape{
	"string": script.StringShape, "bool": script.BoolShape, "any": script.NullShape, "error": script.NullShape,
	"int": script.NumberShape, "int8": script.NumberShape, "int16": script.NumberShape, "int32": script.NumberShape, "int64": script.NumberShape,
	"uint": script.NumberShape, "uint8": script.NumberShape, "uint16": script.NumberShape, "uint32": script.NumberShape, "uint64": script.NumberShape,
}

// typeOf converts a type, which may be nil.
func (c *converter) typeOf(t ast.Expr) *expr {
	if t == nil {
		return opaque()
	}
	if !c.enter(t) {
		return opaque()
	}
	defer c.leave()
	var shape script.Shape
	switch t := t.(type) {
	case *ast.Ident:
		if shape = predeclared[t.Name]; shape == "" {
			return c.expression(t)
		}
	case *ast.SelectorExpr:
		return c.expression(t)
	case *ast.ParenExpr:
		return c.typeOf(t.X)
	case *ast.IndexExpr:
		return c.typeOf(t.X)
	case *ast.IndexListExpr:
		return c.typeOf(t.X)
	case *ast.StructType:
		return c.structOf(t)
	case *ast.ArrayType:
		// An array of a fixed length starts out with items.
		if _, isCounted := t.Len.(*ast.Ellipsis); t.Len == nil || isCounted {
			shape = script.ListShape
		}
	case *ast.MapType:
		shape = script.MapShape
	case *ast.StarExpr, *ast.InterfaceType, *ast.FuncType:
		shape = script.NullShape
	}
	return c.at(t, &expr{Op: script.OpType, Text: string(shape)})
}

func (c *converter) structOf(t *ast.StructType) *expr {
	class := c.at(t, &expr{Op: script.OpClass, Flags: script.Struct})
	for _, field := range t.Fields.List {
		own := c.typeOf(field.Type)
		if len(field.Names) == 0 {
			class.List = append(class.List, &expr{Op: script.OpField, Flags: script.Embedded, X: name(typeName(field.Type)), Z: own})
		}
		for _, ident := range field.Names {
			class.List = append(class.List, &expr{Op: script.OpField, X: name(ident.Name), Z: own})
		}
	}
	return class
}

// typeName returns a type's own name, without any package, pointer or arguments.
func typeName(t ast.Expr) string {
	for {
		switch inner := t.(type) {
		case *ast.Ident:
			return inner.Name
		case *ast.SelectorExpr:
			return inner.Sel.Name
		case *ast.StarExpr:
			t = inner.X
		case *ast.IndexExpr:
			t = inner.X
		case *ast.IndexListExpr:
			t = inner.X
		default:
			return "_"
		}
	}
}
