package typescript

import "pulumi-k8s-lsp/internal/syntax/script"

// specifier is one name in the braces of an import or export.
type specifier struct{ original, alias string }

func (p *parser) specifiers() []specifier {
	var all []specifier
	p.Items(&expr{}, func() *expr {
		if p.Is("type") && p.Peek(1).Kind == script.Word && p.Ahead(1) != "as" {
			p.Next()
		}
		original := p.key().Text
		alias := original
		if p.Eat("as") {
			alias = p.key().Text
		}
		all = append(all, specifier{original, alias})
		return nil
	})
	return all
}

// source parses the name of a module, with any attributes.
func (p *parser) source() *expr {
	if p.Kind() != script.Quoted {
		return p.Broken(p.Start())
	}
	module := &expr{Op: script.OpImport, Text: p.quoted().Text}
	if (p.Is("with") || p.Is("assert")) && p.Ahead(1) == "{" {
		p.Next()
		p.Skip()
	}
	return module
}

func memberOf(holder *expr, key string) *expr {
	return &expr{Op: script.OpMember, X: holder, Y: &expr{Op: script.OpString, Text: key}}
}

func (p *parser) imports(list []*expr) []*expr {
	const mode = script.Let | script.Lazy | script.Hoisted
	p.Next()
	if p.Is("type") && p.Ahead(1) != "from" && p.Ahead(1) != "," {
		p.Next()
	}
	if p.Kind() == script.Word && p.Ahead(1) == "=" {
		own := name(p.Next())
		p.Next()
		return append(list, declare(mode, own, p.assignment()))
	}
	var wanted []specifier
	for more := p.Kind() != script.Quoted; more; more = p.Eat(",") {
		switch {
		case p.Is("{"):
			wanted = append(wanted, p.specifiers()...)
		case p.Eat("*") && p.Eat("as"):
			wanted = append(wanted, specifier{"", p.Next()})
		case p.Kind() == script.Word:
			wanted = append(wanted, specifier{"default", p.Next()})
		}
	}
	p.Eat("from")
	module := p.source()
	if len(wanted) == 0 && module.Op == script.OpImport {
		module.Flags = mode
		return append(list, module)
	}
	for _, each := range wanted {
		value := module
		if each.original != "" {
			value = memberOf(module, each.original)
		}
		list = append(list, declare(mode, name(each.alias), value))
	}
	return list
}

func export(as string, value *expr) *expr {
	return &expr{Op: script.OpExport, Flags: script.Lazy | script.Hoisted, Text: as, X: value}
}

func (p *parser) exports(list []*expr) []*expr {
	p.Next()
	if p.Is("type") && (p.Ahead(1) == "{" || p.Ahead(1) == "*") {
		p.Next()
	}
	switch {
	case p.Eat("="):
		return append(list, declare(0, memberOf(name("module"), "exports"), p.ended(p.sequence)))
	case p.Eat("default"):
		p.decorators()
		declared, found := p.declaration()
		if declared != nil {
			return append(list, declared, export("default", declared.X))
		}
		if !found {
			list = append(list, &expr{Op: script.OpExport, Text: "default", X: p.ended(p.sequence)})
		}
		return list
	case p.Eat("*"):
		if p.Eat("as") {
			as := p.key().Text
			p.Eat("from")
			return append(list, export(as, p.source()))
		}
		p.Eat("from")
		return append(list, &expr{Op: script.OpImportAll, Flags: script.Hoisted, X: p.source()})
	case p.Is("{"):
		names := p.specifiers()
		var module *expr
		if p.Eat("from") {
			module = p.source()
		}
		for _, each := range names {
			value := name(each.original)
			if module != nil {
				value = memberOf(module, each.original)
			}
			list = append(list, export(each.alias, value))
		}
		return list
	}
	first := len(list)
	list = p.statement(list)
	for _, declared := range list[first:] {
		if declared.Op == script.OpAssign {
			list = exportNames(list, declared.X)
		}
	}
	return list
}

// exportNames exports each name that a pattern binds.
func exportNames(list []*expr, pattern *expr) []*expr {
	switch pattern.Op {
	case script.OpName:
		return append(list, export(pattern.Text, pattern))
	case script.OpField:
		return exportNames(list, pattern.Y)
	case script.OpAssign, script.OpSpread:
		return exportNames(list, pattern.X)
	}
	for _, item := range pattern.List {
		if item != nil {
			list = exportNames(list, item)
		}
	}
	return list
}
