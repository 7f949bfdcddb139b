package python

import "strings"

// Name returns the snake_case name that generated Python code has for a camelCase one.
func Name(camel string) string {
	upper := func(i int) bool { return i < len(camel) && camel[i] >= 'A' && camel[i] <= 'Z' }
	lower := func(i int) bool { return i < len(camel) && camel[i] >= 'a' && camel[i] <= 'z' }
	var name strings.Builder
	for i := range len(camel) {
		switch c := camel[i]; {
		case upper(i):
			// An acronym keeps a plural "s" and a version, as in clusterIPs and openAPIV3Schema.
			plural := lower(i+1) && camel[i+1] == 's' && !lower(i+2)
			if i > 0 && camel[i-1] != '_' && (!upper(i-1) || lower(i+1) && !plural) {
				name.WriteByte('_')
			}
			name.WriteByte(c - 'A' + 'a')
		case c == '-' || c == '$':
			name.WriteByte('_')
		default:
			name.WriteByte(c)
		}
	}
	switch name.String() {
	case "exec", "from", "except", "not", "continue":
		name.WriteByte('_')
	}
	return name.String()
}

// Camel undoes Name, for a name without acronyms.
func Camel(snake string) string {
	words := strings.Split(strings.TrimSuffix(snake, "_"), "_")
	for i, word := range words {
		if i > 0 && word != "" {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}
