package secrecy

import (
	"regexp"
	"slices"
	"strings"
)

// ownComment opens the comments that are addressed to this program, and hold no secret.
const ownComment = "pulumi-k8s-lsp"

var (
	// secretMark matches a line that shows the block around it to be a Secret.
	secretMark = regexp.MustCompile(`(?i)^["']?(?:(?:k[a-z]{2,4}|type)["']?\s*:\s*["']?(?:kubernetes:[\w/]+:)?` +
		`secrets?(?:patch)?["']?,?(?:\s+#.*)?$|string_?data["']?\s*[:=])`)
	dataKey  = regexp.MustCompile(`(?i)^["']?(?:string|binary)?[_-]?data["']?\s*[:=]`)
	entryKey = regexp.MustCompile(`^["']?[\w./-]+["']?:(?:\s+|$)`)
	flowItem = regexp.MustCompile(`[^\s{}\[\],][^{}\[\],]*`)
	comment  = regexp.MustCompile(`(?:^|\s)(?:#|//)+\s*(\S.*)`)
)

// line is a line that is not blank, without its indentation and list dashes.
type line struct {
	text          string
	start, indent int
	opensItem     bool
}

func (l line) from(offset int) Range { return Range{l.start + offset, l.start + len(l.text)} }

func (l line) isComment() bool {
	return strings.HasPrefix(l.text, "#") || strings.HasPrefix(l.text, "//")
}

func (l line) isSeparator() bool { return l.indent == 0 && strings.HasPrefix(l.text, "---") }

func linesOf(text string) []line {
	lines, start := make([]line, 0, strings.Count(text, "\n")+1), 0
	for raw := range strings.Lines(text) {
		content := strings.TrimRight(raw, " \t\r\n")
		bare, opensItem := strings.CutPrefix(strings.TrimLeft(content, " \t"), "- ")
		bare = strings.TrimLeft(bare, " ")
		if indent := len(content) - len(bare); bare != "" {
			lines = append(lines, line{bare, start + indent, indent, opensItem})
		}
		start += len(raw)
	}
	return lines
}

// InSecrets returns the data and the comments of whatever looks like a Secret, wherever it stands.
func InSecrets(text string) (found []Range) {
	lines := linesOf(text)
	for i := 0; i < len(lines); i++ {
		if !mayMarkSecret(lines[i].text) || !secretMark.MatchString(lines[i].text) {
			continue
		}
		first, end := blockAround(lines, i)
		found = append(found, inBlock(lines[first:end])...)
		i = end - 1
	}
	return found
}

// mayMarkSecret spares most lines the slow pattern.
func mayMarkSecret(text string) bool {
	text = strings.ToLower(text)
	return strings.Contains(text, "secret") || strings.Contains(text, "string")
}

// blockAround returns the lines of the mapping that a line belongs to.
func blockAround(lines []line, i int) (first, end int) {
	indent := lines[i].indent
	belongs := func(l line) bool { return !l.isSeparator() && (l.isComment() || l.indent >= indent) }
	opensBlock := func(l line) bool { return l.opensItem && l.indent == indent }
	first, end = i, i+1
	for first > 0 && !opensBlock(lines[first]) && belongs(lines[first-1]) {
		first--
	}
	for end < len(lines) && belongs(lines[end]) && !opensBlock(lines[end]) {
		end++
	}
	return first, end
}

func inBlock(lines []line) (found []Range) {
	// While in the data, its key has dataIndent, and its entries have entryIndent.
	dataIndent, entryIndent := -1, -1
	for _, l := range lines {
		found = append(found, l.comment()...)
		switch inData := dataIndent >= 0 && l.indent > dataIndent; {
		case l.isComment():
		case inData && (entryIndent < 0 || l.indent <= entryIndent):
			entryIndent = l.indent
			found = append(found, l.values(len(entryKey.FindString(l.text)))...)
		case inData:
			found = append(found, l.from(0))
		case dataKey.MatchString(l.text):
			dataIndent, entryIndent = l.indent, -1
			found = append(found, l.values(len(dataKey.FindString(l.text)))...)
		default:
			dataIndent = -1
		}
	}
	return found
}

func (l line) comment() []Range {
	match := comment.FindStringSubmatchIndex(l.text)
	if match == nil || strings.HasPrefix(l.text[match[2]:], ownComment) {
		return nil
	}
	return []Range{l.from(match[2])}
}

// values returns what follows offset, but for brackets, the keys within them, and a comment.
func (l line) values(offset int) (found []Range) {
	value := strings.TrimLeft(l.text[offset:], " \t")
	start := l.start + len(l.text) - len(value)
	if match := comment.FindStringIndex(value); match != nil && !strings.ContainsAny(value[:match[0]], `"'`) {
		value = strings.TrimRight(value[:match[0]], " \t")
	}
	if value == "" || slices.Contains([]string{"|", "|-", "|+", ">", ">-"}, value) {
		return nil
	}
	if value[0] != '{' && value[0] != '[' {
		return []Range{{start, start + len(strings.TrimSuffix(value, ","))}}
	}
	for _, match := range flowItem.FindAllStringIndex(value, -1) {
		item := strings.TrimRight(value[match[0]:match[1]], " \t")
		if key := len(entryKey.FindString(item)); key < len(item) {
			found = append(found, Range{start + match[0] + key, start + match[0] + len(item)})
		}
	}
	return found
}

// CommentsBeside returns the comments that end the lines of some known secrets.
func CommentsBeside(text string, secrets []Range) (found []Range) {
	for i, secret := range secrets {
		rest := text[min(secret.End, len(text)):]
		if i+1 < len(secrets) {
			rest = rest[:min(len(rest), max(secrets[i+1].Start-secret.End, 0))]
		}
		rest, _, _ = strings.Cut(rest, "\n")
		found = append(found, line{text: strings.TrimRight(rest, " \t\r"), start: secret.End}.comment()...)
	}
	return found
}
