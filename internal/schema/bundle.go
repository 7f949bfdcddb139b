package schema

import (
	_ "embed"
	"iter"
	"strconv"
	"strings"
)

// The bundle is three tables of tab-separated text, which schema/gen writes and
// CONTRIBUTING.md describes. Their lines are sorted, so a look-up is a binary
// search over the executable's own pages, with nothing to unpack at start.
var (
	//go:embed bundle/kinds.tsv
	kindTable string
	//go:embed bundle/types.tsv
	typeTable string
	//go:embed bundle/descriptions.tsv
	descriptionTable string
)

// FieldReleases returns the first and last bundled release in which the named
// built-in type has the field.
func FieldReleases(typeName, field string) (first, last Release, ok bool) {
	if field == "" {
		return 0, 0, false
	}
	for line := range rows(typeTable, typeName) {
		row := parseTypeRow(line)
		if row.field != field {
			continue
		}
		if !ok {
			first, ok = row.releases.first, true
		}
		last = row.releases.last
	}
	return first, last, ok
}

// typeRow is a field as some consecutive releases have it. The row with no
// field name stands for the type itself.
type typeRow struct {
	field       string
	releases    releaseRange
	notation    string
	description string
	attributes  string
}

func parseTypeRow(line string) typeRow {
	var row typeRow
	row.field = nextColumn(&line)
	row.releases = parseReleaseRange(nextColumn(&line))
	row.notation = nextColumn(&line)
	row.description = nextColumn(&line)
	row.attributes = line
	return row
}

// eachAttribute yields the name and value of the columns that end a row.
func (row typeRow) eachAttribute() iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for rest := row.attributes; rest != ""; {
			if name, value, _ := strings.Cut(nextColumn(&rest), "="); !yield(name, value) {
				return
			}
		}
	}
}

// releaseRange includes both ends. Its zero value holds no release.
type releaseRange struct{ first, last Release }

func parseReleaseRange(text string) releaseRange {
	first, last, _ := strings.Cut(text, "-")
	return releaseRange{parseMinor(first), parseMinor(last)}
}

func (r releaseRange) has(release Release) bool { return r.first <= release && release <= r.last }

// parseMinor reads the digits that the generator wrote; none mean zero.
func parseMinor(digits string) Release {
	var minor Release
	for _, digit := range []byte(digits) {
		minor = minor*10 + Release(digit-'0')
	}
	return minor
}

// description returns the text with the given id, to be looked up when it is asked for.
func description(table, id string) Doc {
	if id == "" {
		return nil
	}
	return func() string {
		for quoted := range rows(table, id) {
			if text, err := strconv.Unquote(quoted); err == nil {
				return text
			}
		}
		return ""
	}
}

// rows yields what follows the first column in each line whose first column is key.
func rows(table, key string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := table[firstLineFrom(table, key):]; rest != ""; {
			var line string
			line, rest, _ = strings.Cut(rest, "\n")
			if nextColumn(&line) != key || !yield(line) {
				return
			}
		}
	}
}

// firstLineFrom returns the offset of the first line that does not sort before key.
func firstLineFrom(table, key string) int {
	low, high := 0, len(table)
	for low < high {
		middle := (low + high) / 2
		start := low + strings.LastIndexByte(table[low:middle], '\n') + 1
		if table[start:] < key {
			low = middle + strings.IndexByte(table[middle:], '\n') + 1
		} else {
			high = start
		}
	}
	return low
}

func nextColumn(line *string) string {
	column, rest, _ := strings.Cut(*line, "\t")
	*line = rest
	return column
}
