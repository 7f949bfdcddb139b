package python

import (
	"strings"

	"pulumi-k8s-lsp/internal/syntax/script"
)

func (p *parser) importModules(list []*expr) []*expr {
	p.Next()
	for more := true; more; more = p.Eat(",") {
		module := p.dottedName()
		name, _, _ := strings.Cut(module, ".")
		if p.Eat("as") {
			name = p.Next()
		} else if module != name {
			// The whole path runs, though only its first name is bound.
			list = append(list, &expr{Op: script.OpImport, Flags: script.Lazy, Text: module})
			module = name
		}
		list = append(list, bindImport(name, &expr{Op: script.OpImport, Text: module}))
	}
	return list
}

func (p *parser) importNames(list []*expr) []*expr {
	p.Next()
	module := &expr{Op: script.OpImport, Text: p.dottedName()}
	if p.Eat("import"); p.Eat("*") {
		return append(list, &expr{Op: script.OpImportAll, X: module})
	}
	names := func() {
		for p.Kind() == script.Word {
			token := p.Peek(0)
			name := p.Next()
			value := &expr{Op: script.OpMember, X: module, Y: script.StringAt(name, token)}
			if p.Eat("as") {
				name = p.Next()
			}
			list = append(list, bindImport(name, value))
			p.Eat(",")
		}
	}
	if p.Is("(") {
		p.Inside(names)
	} else {
		names()
	}
	return list
}

func (p *parser) dottedName() string {
	start := p.Start()
	for p.Is(".") || p.Is("...") {
		p.Next()
	}
	for p.Kind() == script.Word && !p.Is("import") {
		if p.Next(); !p.Eat(".") {
			break
		}
	}
	return p.Text[start:max(start, p.LastEnd())]
}

func bindImport(name string, value *expr) *expr {
	return &expr{Op: script.OpAssign, Flags: script.Var | script.Lazy, X: &expr{Op: script.OpName, Text: name}, Y: value}
}
