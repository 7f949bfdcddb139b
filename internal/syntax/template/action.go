package template

import (
	"strconv"
	"strings"
)

// role says what an action does to the text around it.
type role uint8

const (
	silent role = iota
	prints
	// opens, loops and hides each start a block: one that is printed at most once, any number of times, or elsewhere.
	opens
	loops
	hides
	otherwise
	closes
)

// action is one piece of code, with its delimiters.
type action struct {
	start, end int
	role       role
	// code is the text between the delimiters; for a block or branch, its condition.
	code                  string
	trimBefore, trimAfter bool

	// leads and ends mean that only blanks and other actions stand before, or after, it on its line.
	leads, ends bool
	// column is where the first action of the line starts, if leads is set.
	column int
}

// isFragment reports whether the action prints whole lines, rather than a part of one.
func (a *action) isFragment() bool {
	if a.role != prints || !a.ends {
		return false
	}
	function, _ := a.indentation()
	return a.leads || function == "nindent"
}

// indentation returns "indent" or "nindent" and its width, if that is the last thing done to the output.
func (a *action) indentation() (function string, width int) {
	if !strings.Contains(a.code, "indent") {
		return "", 0
	}
	function, rest := firstWord(lastCommand(a.code))
	number, _ := firstWord(rest)
	width, err := strconv.Atoi(number)
	if err != nil || width < 0 || function != "indent" && function != "nindent" {
		return "", 0
	}
	return function, width
}

// printsString reports whether the output is certainly a quoted string.
func (a *action) printsString() bool {
	function, _ := firstWord(lastCommand(a.code))
	return function == "quote" || function == "squote"
}

// lastCommand returns the end of a pipeline.
func lastCommand(code string) string {
	start, depth := 0, 0
	for i := 0; i < len(code); i++ {
		switch code[i] {
		case '"', '`', '\'':
			i = max(quoteEnd(code, i), i)
		case '(':
			depth++
		case ')':
			depth--
		case '|':
			if depth == 0 {
				start = i + 1
			}
		}
	}
	return strings.TrimSpace(code[start:])
}

// quoteEnd returns the offset of the quote that closes the one at start, or -1.
func quoteEnd(text string, start int) int {
	mark := text[start]
	for i := start + 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == mark:
			return i
		case mark == '`':
		case c == '\\':
			i++
		case c == '\n':
			return -1
		}
	}
	return -1
}

func firstWord(code string) (word, rest string) {
	end := 0
	for end < len(code) && isWordByte(code[end]) {
		end++
	}
	return code[:end], strings.TrimSpace(code[end:])
}

func isWordByte(c byte) bool {
	return c == '_' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

// assigned returns the variable that Go code assigns to, or "".
func assigned(code string) string {
	if !strings.HasPrefix(code, "$") {
		return ""
	}
	name, rest := firstWord(code[1:])
	if strings.HasPrefix(rest, ":=") || strings.HasPrefix(rest, "=") {
		return "$" + name
	}
	return ""
}

// placeOnLines works out which actions lead and end their lines.
func placeOnLines(text string, actions []action) {
	previous := action{leads: true}
	for i := range actions {
		a := &actions[i]
		gap := text[previous.end:a.start]
		before := strings.TrimRight(gap, " \t")
		if strings.HasSuffix(before, "\n") || before == "" && i == 0 {
			a.leads, a.column = true, len(gap)-len(before)
		} else if before == "" {
			a.leads, a.column = previous.leads, previous.column
		}
		previous = *a
	}
	next := action{start: len(text), ends: true}
	for i := len(actions) - 1; i >= 0; i-- {
		a := &actions[i]
		gap := text[a.end:next.start]
		after := strings.TrimLeft(gap, " \t\r")
		a.ends = after == "" && next.ends || strings.HasPrefix(after, "\n") || strings.HasPrefix(after, "#") && after != gap
		next = *a
	}
}
