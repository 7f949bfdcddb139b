package custom

import (
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// followFieldPath returns the schema that a path leads to, or nil if it certainly leads nowhere.
func followFieldPath(lookup *syntax.Lookup, s *syntax.Node, path string) *syntax.Node {
	keys, ok := splitFieldPath(path)
	if !ok {
		return nil
	}
	for _, key := range keys {
		if s.Scalar() {
			return nil
		}
		if values := s.Get("additionalProperties"); s.Get("properties").Empty() && !values.Absent() {
			s = values
		} else {
			s = lookup.Get(s.Get("properties"), key)
		}
	}
	return s
}

// splitFieldPath returns the keys in a path such as .spec['a.b'], and whether it is well formed.
func splitFieldPath(path string) (keys []string, ok bool) {
	for path != "" {
		var key string
		if rest, quoted := strings.CutPrefix(path, "['"); quoted {
			if key, path, ok = strings.Cut(rest, "']"); !ok {
				return nil, false
			}
			key = strings.NewReplacer(`\'`, `'`, `\\`, `\`).Replace(key)
		} else if rest, dotted := strings.CutPrefix(path, "."); dotted && rest != "" {
			end := strings.IndexAny(rest, ".[")
			if end < 0 {
				end = len(rest)
			}
			key, path = rest[:end], rest[end:]
		} else {
			return nil, false
		}
		keys = append(keys, key)
	}
	return keys, true
}
