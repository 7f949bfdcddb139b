package golang

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
)

// header makes a file of a declaration.
const header = "package p;"

// base is the position of the source's first byte. It leaves room for a header before any part.
const base = len(header) + 2

// parse returns a tree and its mistakes. After an open bracket, Go's parser takes the rest of a
// file for one expression, so a file with mistakes is read again, one function at a time.
func parse(text string) (*ast.File, scanner.ErrorList) {
	tree, mistakes := parseAt(text, 0)
	if len(mistakes) == 0 {
		return tree, nil
	}
	starts := append(functionStarts(text), len(text))
	tree, mistakes = parseAt(text[:starts[0]], 0)
	for i, start := range starts[:len(starts)-1] {
		part, inPart := parseAt(header+text[start:starts[i+1]], start-len(header))
		for _, mistake := range inPart {
			mistake.Pos.Offset = min(mistake.Pos.Offset, starts[i+1]-1)
		}
		tree.Decls, mistakes = append(tree.Decls, part.Decls...), append(mistakes, inPart...)
	}
	return tree, mistakes
}

// parseAt parses text that stands at an offset of the source.
func parseAt(text string, offset int) (*ast.File, scanner.ErrorList) {
	positions := token.NewFileSet()
	positions.AddFile("", base+offset-1, 0)
	tree, err := parser.ParseFile(positions, "", text, parser.AllErrors|parser.SkipObjectResolution)
	var mistakes scanner.ErrorList
	errors.As(err, &mistakes)
	for _, mistake := range mistakes {
		mistake.Pos.Offset += offset
	}
	return tree, mistakes
}

// functionStarts returns the offsets of each func that starts a line.
func functionStarts(text string) []int {
	file := token.NewFileSet().AddFile("", -1, len(text))
	var tokens scanner.Scanner
	tokens.Init(file, []byte(text), nil, 0)
	var starts []int
	for {
		pos, kind, _ := tokens.Scan()
		if kind == token.EOF {
			return starts
		}
		if offset := file.Offset(pos); kind == token.FUNC && offset > 0 && text[offset-1] == '\n' {
			starts = append(starts, offset)
		}
	}
}
