package helm

import "pulumi-k8s-lsp/internal/syntax"

// checkIndentation warns of keys that nothing reads where they are, but that the chart would read beneath the key above them.
// Defaults are the chart's for an install's values, and nil for its own.
func (s *spellChecker) checkIndentation(values, defaults *syntax.Node, read *readPaths) {
	if read.whole {
		return
	}
	var above *syntax.Node
	for _, entry := range values.Entries() {
		isUnread := read.below[entry.Key] == nil && defaults.Entry(entry.Key) == nil
		if !isUnread || above == nil || !belongsUnder(entry, above, defaults.Entry(above.Key), read.below[above.Key]) || s.isSpeltOut(entry) {
			above = entry
			continue
		}
		s.warn(unreadValue, entry.KeySpan, "", "the chart does not read %s here; indent it under %s", syntax.Quote(entry.Key), syntax.Quote(above.Key))
	}
}

// belongsUnder reports whether an entry is one that the key above it lacks. That key's defaults and reads may be nil.
func belongsUnder(entry, above, defaults *syntax.Node, read *readPaths) bool {
	isBlock := above.Style == syntax.Block && above.Kind == syntax.Mapping || above.Style == syntax.Implied
	if !isBlock || above.Entry(entry.Key) != nil || entry.KeySpan.Source != above.KeySpan.Source {
		return false
	}
	if above.Key == "resources" && (entry.Key == "limits" || entry.Key == "requests") {
		return true
	}
	return defaults.Entry(entry.Key) != nil || read != nil && read.below[entry.Key] != nil
}
