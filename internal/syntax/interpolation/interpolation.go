// Package interpolation parses the ${…} strings of Pulumi YAML, and the
// property paths of options such as ignoreChanges.
//
// It knows nothing of what the names stand for.
package interpolation

import "strings"

// Part is a run of plain text or one reference. Offsets are bytes in the parsed string.
type Part struct {
	// Start and End cover the part as written, with a reference's "${" and "}".
	Start, End int
	// Text is the value of plain text, in which "$$" has become "$".
	Text string
	// Path is what a reference reads, starting with a name. It is nil for plain text.
	Path Path
}

// Error says why a string or path does not parse, and where.
type Error struct {
	Start, End int
	Message    string
}

func (e *Error) Error() string { return e.Message }

// Parse splits a string into text and references. After an error, the parts
// are those that precede it.
func Parse(text string) ([]Part, *Error) {
	var parts []Part
	plain := 0
	flush := func(end int) {
		if end > plain {
			parts = append(parts, Part{Start: plain, End: end, Text: strings.ReplaceAll(text[plain:end], "$$", "$")})
		}
	}
	for at := 0; at < len(text); {
		switch {
		case strings.HasPrefix(text[at:], "$$"):
			at += 2
		case strings.HasPrefix(text[at:], "${"):
			flush(at)
			part, err := parseReference(text, at)
			if err != nil {
				return parts, err
			}
			parts = append(parts, part)
			at, plain = part.End, part.End
		default:
			at++
		}
	}
	flush(len(text))
	return parts, nil
}

func parseReference(text string, start int) (Part, *Error) {
	var path Path
	for at := start + len("${"); at < len(text); {
		switch text[at] {
		case '}':
			if len(path) == 0 || path[0].Kind != Key {
				return Part{}, &Error{start, at + 1, "a reference must start with a name"}
			}
			return Part{Start: start, End: at + 1, Path: path}, nil
		case '.':
			at++
		case '[':
			step, err := parseBracket(text, at)
			if err == nil && step.Kind == Wildcard {
				err = &Error{step.Start, step.End, badBracket}
			}
			if err != nil {
				err.Start = start
				return Part{}, err
			}
			path, at = append(path, step), step.End
		default:
			step := parseName(text, at, ".[}")
			path, at = append(path, step), step.End
		}
	}
	return Part{}, &Error{start, len(text), `"${" has no closing "}"`}
}
