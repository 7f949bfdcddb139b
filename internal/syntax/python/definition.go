package python

import (
	"regexp"
	"strings"
	"sync"

	"pulumi-k8s-lsp/internal/syntax/script"
)

// definition parses a function or class with its decorators, as an assignment to its name.
func (p *parser) definition() *expr {
	var flags script.Flags
	for p.Is("@") {
		p.line(func() {
			p.Next()
			flags |= decorator(p.dottedName())
		})
	}
	start := p.Start()
	var defined *expr
	switch {
	case p.Is("class"):
		defined = p.class()
	case p.Is("def") || p.Is("async") && p.Ahead(1) == "def":
		defined = p.function()
	default:
		return nil
	}
	defined.Flags |= flags
	name := &expr{Op: script.OpName, Text: defined.Text}
	if defined.Text = ""; name.Text == "__init__" {
		defined.Text = script.Constructor
	}
	return assign(name, p.Finish(start, defined))
}

// decorator returns what a decorator makes of a definition.
func decorator(name string) script.Flags {
	switch name[strings.LastIndexByte(name, '.')+1:] {
	case "staticmethod":
		return script.Static
	case "property", "cached_property":
		return script.Getter
	case "dataclass":
		return script.Record
	case "override", "final":
		return 0
	}
	return script.Obscure
}

func (p *parser) function() *expr {
	function := &expr{Op: script.OpFunction}
	outer, generator := p.outer, p.generator
	p.outer, p.generator = map[string]bool{}, false
	function.Y = p.clause(func() {
		if function.Text = p.Next(); p.Is("[") {
			p.Skip()
		}
		if !p.Is("(") || !p.Items(function, func() *expr { return p.parameter(true) }) {
			function.Flags |= script.Partial
		}
		p.skipHead()
	})
	if p.generator || function.Flags&script.Partial != 0 {
		function.Flags |= script.Obscure
	}
	p.outer, p.generator = outer, generator
	return function
}

func (p *parser) parameter(annotated bool) *expr {
	if p.Eat("/") {
		return nil
	}
	var spread *expr
	if p.Eat("*") {
		spread = &expr{Op: script.OpSpread}
	} else if p.Eat("**") {
		spread = &expr{Op: script.OpSpread, Flags: script.Keys}
	}
	parameter := &expr{Op: script.OpName}
	if p.Kind() == script.Word {
		parameter.Text = p.Next()
	}
	if annotated && p.Eat(":") {
		p.element()
	}
	if spread != nil {
		spread.X = parameter
		return spread
	}
	if p.Eat("=") {
		return &expr{Op: script.OpDefault, X: parameter, Y: p.expression()}
	}
	return parameter
}

func (p *parser) lambda() *expr {
	start, function := p.Start(), &expr{Op: script.OpFunction}
	p.Next()
	for more := !p.Is(":"); more; more = p.Eat(",") {
		if parameter := p.parameter(false); parameter != nil {
			function.List = append(function.List, parameter)
		}
	}
	p.Eat(":")
	function.Y = &expr{Op: script.OpReturn, X: p.expression()}
	return p.Finish(start, function)
}

func (p *parser) class() *expr {
	start, class := p.Start(), &expr{Op: script.OpClass}
	body := p.clause(func() {
		if class.Text = p.Next(); p.Is("[") {
			p.Skip()
		}
		if bases := (&expr{}); p.Is("(") && p.Items(bases, p.argument) && len(bases.List) > 0 {
			class.X = bases.List[0]
			if len(bases.List) > 1 || class.X.Op == script.OpField {
				class.X = &expr{Op: script.OpOpaque}
			}
		}
	})
	if class.X != nil && strings.HasSuffix(p.Text[class.X.Start:class.X.End], "NamedTuple") {
		class.Flags |= script.Record
	}
	for _, statement := range body.List {
		switch {
		case statement.Op == script.OpField:
			class.List = append(class.List, statement)
		case statement.Op == script.OpAssign && statement.X.Op == script.OpName:
			key := &expr{Op: script.OpString, Text: statement.X.Text}
			if key.Text == "__init__" {
				key.Text = script.Constructor
			}
			class.List = append(class.List, &expr{Op: script.OpField, Flags: script.Static, Text: statement.Text, X: key, Y: statement.Y})
		}
	}
	class.List = append(class.List, validatedFields(p.Text[start:max(start, p.LastEnd())])...)
	return class
}

// mentionedField matches a name in quotes, or one that is assigned as an attribute.
var mentionedField = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`["'](\w+|\*)["']|\.(\w+) *[-+|]?=[^=]`) })

// validatedFields returns those that the validators in a model's text may change.
func validatedFields(class string) (fields []*expr) {
	mark := func(name string) {
		fields = append(fields, &expr{Op: script.OpField, Flags: script.Validated, X: &expr{Op: script.OpString, Text: name}})
	}
	if strings.Contains(class, "str_to_") || strings.Contains(class, "strip_whitespace") || strings.Contains(class, "Validator(") {
		mark(script.AnyField)
	} else if strings.Contains(class, "validator") || strings.Contains(class, "model_post_init") {
		for _, match := range mentionedField().FindAllStringSubmatch(class, -1) {
			mark(match[1] + match[2])
		}
	}
	return fields
}
