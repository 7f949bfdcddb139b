package interpolation

import (
	"strconv"
	"strings"
)

// StepKind says how a step selects.
type StepKind uint8

// The kinds of step.
const (
	Key StepKind = iota
	Index
	// Wildcard matches any key or index. Only property paths have it.
	Wildcard
)

// Step is one key or index of a path.
type Step struct {
	Kind  StepKind
	Key   string
	Index int
	// Start and End cover the step as written, with its brackets but not its dot.
	Start, End int
	Bracketed  bool
}

// Path is a way into a value.
type Path []Step

// ParsePath reads a property path, such as spec.containers[*].image.
func ParsePath(text string) (Path, *Error) {
	if strings.HasPrefix(text, ".") {
		return nil, &Error{0, 1, "a path cannot start with a dot"}
	}
	var path Path
	for at := 0; at < len(text); {
		var step Step
		switch text[at] {
		case '.':
			if at++; at == len(text) {
				return nil, &Error{at - 1, at, "a path cannot end with a dot"}
			}
			continue
		case '[':
			var err *Error
			if step, err = parseBracket(text, at); err != nil {
				return nil, err
			}
		default:
			step = parseName(text, at, ".[")
		}
		if step.Key == "*" {
			step.Kind, step.Key = Wildcard, ""
		}
		path, at = append(path, step), step.End
	}
	return path, nil
}

// Covers reports whether the path selects the value under keys, or one that holds it.
func (p Path) Covers(keys ...string) bool {
	if len(p) == 0 || len(p) > len(keys) {
		return false
	}
	for i, step := range p {
		if step.Kind != Wildcard && (step.Kind != Key || step.Key != keys[i]) {
			return false
		}
	}
	return true
}

// String writes the path so that ParsePath reads it back.
func (p Path) String() string {
	var text strings.Builder
	for i, step := range p {
		switch {
		case step.Kind == Wildcard:
			text.WriteString("[*]")
		case step.Kind == Index:
			text.WriteString("[" + strconv.Itoa(step.Index) + "]")
		case step.Bracketed || step.Key == "" || strings.ContainsAny(step.Key, ".["):
			text.WriteString(`["` + strings.ReplaceAll(step.Key, `"`, `\"`) + `"]`)
		case i > 0:
			text.WriteString("." + step.Key)
		default:
			text.WriteString(step.Key)
		}
	}
	return text.String()
}

const badBracket = `brackets hold a whole number or a key in double quotes`

func parseName(text string, start int, stops string) Step {
	end := len(text)
	if length := strings.IndexAny(text[start:], stops); length >= 0 {
		end = start + length
	}
	return Step{Kind: Key, Key: text[start:end], Start: start, End: end}
}

func parseBracket(text string, start int) (Step, *Error) {
	if strings.HasPrefix(text[start:], `["`) {
		return parseQuoted(text, start)
	}
	length := strings.IndexByte(text[start:], ']')
	if length < 0 {
		return Step{}, &Error{start, len(text), `"[" has no closing "]"`}
	}
	step := Step{Kind: Wildcard, Start: start, End: start + length + 1, Bracketed: true}
	if inside := text[start+1 : start+length]; inside != "*" {
		index, err := strconv.Atoi(inside)
		if err != nil {
			return Step{}, &Error{step.Start, step.End, badBracket}
		}
		step.Kind, step.Index = Index, index
	}
	return step, nil
}

func parseQuoted(text string, start int) (Step, *Error) {
	for at := start + len(`["`); at < len(text); at++ {
		switch {
		case strings.HasPrefix(text[at:], `\"`):
			at++
		case strings.HasPrefix(text[at:], `"]`):
			key := strings.ReplaceAll(text[start+len(`["`):at], `\"`, `"`)
			return Step{Kind: Key, Key: key, Start: start, End: at + len(`"]`), Bracketed: true}, nil
		case text[at] == '"':
			return Step{}, &Error{start, at + 1, `"[" has no closing "]"`}
		}
	}
	return Step{}, &Error{start, len(text), "the quoted key has no closing quote"}
}
