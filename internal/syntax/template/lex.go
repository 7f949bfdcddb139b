package template

import "strings"

// lexGo returns the actions of a Go template, and where each unclosed one starts.
func lexGo(text string) (actions []action, unclosed []int) {
	const maxUnclosed = 20
	actions = make([]action, 0, strings.Count(text, "}}"))
	for from := 0; len(unclosed) < maxUnclosed; {
		found := strings.Index(text[from:], "{{")
		if found < 0 {
			break
		}
		a := action{start: from + found, role: prints}
		if a.end = goActionEnd(text, a.start); a.end < 0 {
			unclosed = append(unclosed, a.start)
			a.end = lineEnd(text, a.start)
		} else {
			a.readGo(text[a.start+2 : a.end-2])
		}
		actions, from = append(actions, a), a.end
	}
	return actions, unclosed
}

// goActionEnd returns the offset after the action at start, or -1.
func goActionEnd(text string, start int) int {
	i := start + 2
	if rest := text[i:]; len(rest) > 2 && rest[0] == '-' && isSpace(rest[1]) {
		i += 2
	}
	if strings.HasPrefix(text[i:], "/*") {
		length := strings.Index(text[i+2:], "*/")
		if length < 0 {
			return -1
		}
		i += length + 4
	}
	for ; i+1 < len(text); i++ {
		switch c := text[i]; {
		case c == '}' && text[i+1] == '}':
			return i + 2
		case c == '{' && text[i+1] == '{':
			return -1
		case c == '"' || c == '`' || c == '\'':
			if i = quoteEnd(text, i); i < 0 {
				return -1
			}
		}
	}
	return -1
}

func (a *action) readGo(code string) {
	if a.trimBefore = len(code) > 1 && code[0] == '-' && isSpace(code[1]); a.trimBefore {
		code = code[1:]
	}
	if last := len(code) - 1; last > 0 && code[last] == '-' && isSpace(code[last-1]) {
		a.trimAfter, code = true, code[:last]
	}
	a.code = strings.TrimSpace(code)
	switch word, rest := firstWord(a.code); word {
	case "if", "with":
		a.role, a.code = opens, rest
	case "range":
		a.role, a.code = loops, rest
	case "define", "block":
		a.role = hides
	case "else":
		a.role = otherwise
		_, a.code = firstWord(rest)
	case "end":
		a.role = closes
	case "fail", "break", "continue":
		a.role = silent
	default:
		if a.code == "" || strings.HasPrefix(a.code, "/*") || assigned(a.code) != "" {
			a.role = silent
		}
	}
}

// delimiters are the pairs that enclose code in the languages of Mixed.
var delimiters = [...]struct{ open, close string }{{"{{", "}}"}, {"{%", "%}"}, {"{#", "#}"}, {"<%", "%>"}, {"%{", "}"}, {"${", "}"}}

func lexMixed(text string) (actions []action) {
	// closers remembers the next closing delimiter of each pair, so that no text is searched twice.
	var closers [len(delimiters)]int
	for i := 0; i+1 < len(text); i++ {
		if c := text[i]; c != '{' && c != '<' && c != '%' && c != '$' {
			continue
		}
		for pair, d := range delimiters {
			if !strings.HasPrefix(text[i:], d.open) {
				continue
			}
			if closers[pair] < i+2 {
				if found := strings.Index(text[i+2:], d.close); found >= 0 {
					closers[pair] = i + 2 + found
				} else {
					closers[pair] = len(text)
				}
			}
			a := action{start: i, end: closers[pair] + len(d.close), role: prints}
			if a.end <= len(text) && a.readMixed(text, d.open, text[i+2:closers[pair]]) {
				actions, i = append(actions, a), a.end-1
			}
			break
		}
	}
	return actions
}

// readMixed reports whether the delimited text is an action at all.
func (a *action) readMixed(text, delimiter, code string) bool {
	switch delimiter {
	case "{{":
		if a.readGo(code); strings.HasPrefix(code, "#") || strings.HasPrefix(code, "^") {
			a.role = opens
		} else if strings.HasPrefix(code, "/") && a.role == prints {
			a.role = closes
		}
	case "{#":
		a.role = silent
		return !strings.HasSuffix(text[:a.start], "$")
	case "${":
		// "${{" and the "${#" of a shell are not variables.
		return !strings.HasPrefix(code, "{") && !strings.HasPrefix(code, "#")
	case "%{":
		word, _ := firstWord(strings.TrimLeft(code[:min(len(code), 16)], "~ "))
		if word != "if" && word != "else" && word != "endif" && word != "for" && word != "endfor" {
			return false
		}
		a.readStatement(strings.Trim(code, "~ "))
	default:
		if !strings.HasPrefix(code, "=") {
			a.readStatement(strings.Trim(code, "-+ \t\r\n"))
		}
	}
	return true
}

// readStatement reads the control flow that Jinja, ERB, Terraform and Starlark share.
func (a *action) readStatement(code string) {
	word, rest := firstWord(code)
	a.code = rest
	switch {
	case word == "if" || word == "unless" || word == "with" || word == "block":
		a.role = opens
	case word == "for" || strings.Contains(code, " do |"):
		a.role = loops
	case word == "else" || word == "elif" || word == "elsif":
		a.role = otherwise
	case word == "macro" || word == "def" || word == "call" || word == "filter" || word == "set" && !strings.Contains(rest, "="):
		a.role = hides
	case strings.HasPrefix(word, "end") && word != "endraw" && rest == "":
		a.role = closes
	case word != "include":
		a.role = silent
	}
}

func lexYtt(text string) (actions []action) {
	for from := 0; ; {
		found := strings.Index(text[from:], "#@")
		if found < 0 {
			return actions
		}
		a := action{start: from + found}
		a.end = lineEnd(text, a.start)
		code := text[a.start+2 : a.end]
		before := strings.TrimRight(text[from:a.start], " \t")
		switch word, rest := firstWord(strings.TrimSpace(code)); {
		case !strings.HasPrefix(code, " "):
		case strings.HasSuffix(before, "---"):
		case strings.HasSuffix(before, ":") || strings.HasSuffix(before, "-"):
			a.role = prints
		case !strings.HasPrefix(rest, "/end") && (word == "end" || strings.HasSuffix(rest, ":")):
			a.readStatement(strings.TrimSuffix(strings.TrimSpace(code), ":"))
		}
		actions, from = append(actions, a), a.end
	}
}

func lineEnd(text string, from int) int {
	if length := strings.IndexAny(text[from:], "\r\n"); length >= 0 {
		return from + length
	}
	return len(text)
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }
