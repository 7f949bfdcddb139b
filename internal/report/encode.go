package report

import (
	"bufio"
	"encoding/json"
	"strings"
)

// noCommands keeps a string in JSON from passing for a CI runner's command.
var noCommands = strings.NewReplacer("##[", `##\u005b`, "##vso[", `##vso\u005b`)

// writeJSONList writes a document in which the empty list under key, or with no key the
// document itself, is filled with count items. Only one item is in memory at a time.
func writeJSONList(out *bufio.Writer, document any, key string, count int, item func(i int) any) error {
	whole, err := encodeJSON(document, "")
	if err != nil {
		return err
	}
	// No string can hold the opening, since its quotes would be escaped.
	opening := "["
	if key != "" {
		opening = `"` + key + `": [`
	}
	before, after, _ := strings.Cut(whole, opening)
	indent := before[strings.LastIndexByte(before, '\n')+1:]
	// The writer keeps its first error for Flush.
	_, _ = out.WriteString(before + opening)
	for i := range count {
		encoded, err := encodeJSON(item(i), indent+"  ")
		if err != nil {
			return err
		}
		ending := ","
		if i == count-1 {
			ending = "\n" + indent
		}
		_, _ = out.WriteString("\n  " + indent + strings.TrimSuffix(encoded, "\n") + ending)
	}
	_, err = out.WriteString(after)
	return err
}

func encodeJSON(value any, indent string) (string, error) {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(indent, "  ")
	err := encoder.Encode(value)
	return noCommands.Replace(encoded.String()), err
}
