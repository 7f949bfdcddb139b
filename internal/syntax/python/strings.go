package python

import (
	"strings"

	"pulumi-k8s-lsp/internal/syntax/script"
)

func (p *parser) startsString() bool {
	return p.Kind() == script.Quoted || p.Kind() == script.Opener && len(p.Ahead(0)) > 1
}

// strings parses adjacent strings as one.
func (p *parser) strings() *expr {
	start, whole := p.Start(), &expr{Op: script.OpTemplate}
	isText := true
	// A string before a colon on a new line is the next key, after a missing comma.
	for first := true; p.startsString() && (first || !p.Peek(0).NewLine || p.Ahead(1) != ":"); first = false {
		written := p.Ahead(0)
		open := strings.IndexAny(written, `"'`)
		prefix := strings.ToLower(written[:open])
		isText = isText && !strings.ContainsAny(prefix, "bt")
		if p.Kind() == script.Opener {
			if !p.Inside(func() { p.formatted(whole, prefix) }) {
				return p.Broken(start)
			}
			continue
		}
		quote := 1
		if rest := written[open:]; len(rest) >= len(`""""""`) && rest[1] == rest[0] {
			quote = 3
		}
		whole.List = append(whole.List, text(written[open+quote:len(written)-quote], prefix))
		p.Next()
	}
	var joined strings.Builder
	for _, part := range whole.List {
		if joined.WriteString(part.Text); part.Op != script.OpString && isText {
			return p.Finish(start, whole)
		}
	}
	if !isText {
		return p.Finish(start, &expr{Op: script.OpOpaque})
	}
	return p.Finish(start, &expr{Op: script.OpString, Text: joined.String()})
}

func text(written, prefix string) *expr {
	if strings.Contains(prefix, "r") {
		return &expr{Op: script.OpString, Text: script.WithNewlines(written)}
	}
	if value, certain := escapes.Unescape(written); certain {
		return &expr{Op: script.OpString, Text: value}
	}
	return &expr{Op: script.OpHole}
}

// formatted parses the inside of an f-string.
func (p *parser) formatted(template *expr, prefix string) {
	for p.Kind() != script.End {
		if token := p.Peek(0); token.Kind == script.Fragment {
			written := strings.ReplaceAll(strings.ReplaceAll(p.Text[token.Start:token.End], "{{", "{"), "}}", "}")
			template.List = append(template.List, text(written, prefix))
			p.Next()
			continue
		}
		start, hole := p.Start(), &expr{Op: script.OpHole}
		p.Inside(func() {
			if value := p.expression(); p.Kind() == script.End {
				hole.X = value
			}
		})
		template.List = append(template.List, p.Finish(start, hole))
	}
}
