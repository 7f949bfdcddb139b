package helm

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pulumi-k8s-lsp/internal/load/helm/gotemplate"
	"pulumi-k8s-lsp/internal/syntax"
)

// probe stands in for the name that is being typed.
const probe = "cursorProbe"

var openName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(?:include|template)\s+"([^"\s]*)$`)
})

// Offers returns the names that could be typed within an action, and the word that they replace. Elsewhere, inAction is false.
func (v *View) Offers(offset int) (offers []*Name, word syntax.Location, inAction bool) {
	text := v.source.Text
	opening := strings.LastIndex(text[:offset], "{{")
	if v.IsValues() || opening < 0 || strings.Contains(text[opening:offset], "}}") {
		return nil, word, false
	}
	action := text[opening:offset]
	start, end := wordAround(text, offset)
	switch typed := openName().FindStringSubmatch(action); {
	case typed != nil:
		start = offset - len(typed[1])
		if rest := strings.IndexAny(text[offset:], "\" \t\r\n}"); rest >= 0 {
			end = offset + rest
		}
		defined := v.definedTemplates()
		for _, name := range slices.Sorted(maps.Keys(defined)) {
			offers = append(offers, templateName(name, defined[name]))
		}
	case strings.Count(action, `"`)%2 == 1 || strings.Contains(action, "/*") || text[start-1] == '$':
	case text[start-1] == '.':
		for _, use := range outlineOfStart(v.source.Path, text[:start]+probe).paths {
			if last := len(use.steps) - 1; use.steps[last] == probe {
				offers = v.fieldsOf(use.steps[:last])
			}
		}
	case start < offset && !slices.Contains(keywords, text[start:offset]) && (text[start] < '0' || text[start] > '9'):
		for _, name := range gotemplate.FunctionNames() {
			offers = append(offers, &Name{Kind: FunctionName, Steps: []string{name}, Doc: functionDocs[name]})
		}
	}
	return offers, v.source.Span(start, end).Location(), true
}

var keywords = strings.Fields("if else end with range define template block break continue true false nil")

// KeysFor returns the keys that the chart knows for a mapping of a values file, and that it lacks.
func (v *View) KeysFor(mapping *syntax.Node) []*Name {
	return slices.DeleteFunc(v.fieldsOf(v.stepsTo(mapping)), func(name *Name) bool { return mapping.Entry(name.Last()) != nil })
}

// Last returns the name as it is typed.
func (n *Name) Last() string { return n.Steps[len(n.Steps)-1] }

// fieldsOf returns what lies one step below a value or a built-in: what is set, and then what is only read.
func (v *View) fieldsOf(steps []string) (fields []*Name) {
	var names []string
	for _, builtIn := range slices.Sorted(maps.Keys(builtInDocs)) {
		if own := strings.Split(builtIn, "."); slices.Equal(own[:len(own)-1], steps) {
			names = append(names, own[len(own)-1])
		}
	}
	defaults := v.chart.instance().allDefaults()
	if len(steps) > 0 && steps[0] == "Values" {
		for _, node := range nodesAt(defaults, steps[1:]) {
			names = append(names, keysOf(node)...)
		}
		read := &readPaths{}
		read.add(v.chart.instance(), true)
		for _, step := range steps[1:] {
			read = read.step(step)
		}
		// What the open template reads there may be the very word that is being typed.
		for _, name := range slices.Sorted(maps.Keys(read.below)) {
			if places := read.below[name].places; len(places) != 1 || places[0].Source.Path != v.source.Path {
				names = append(names, name)
			}
		}
	}
	seen := map[string]bool{anyItem: true, "": true}
	for _, name := range names {
		if !seen[name] && (v.IsValues() || isWord(name)) {
			seen[name] = true
			fields = append(fields, v.fieldNamed(defaults, append(slices.Clip(steps), name)))
		}
	}
	return fields
}

func isWordByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

func isWord(text string) bool {
	_, end := wordAround(text, 0)
	return end == len(text)
}

func wordAround(text string, offset int) (start, end int) {
	start, end = offset, offset
	for start > 0 && isWordByte(text[start-1]) {
		start--
	}
	for end < len(text) && isWordByte(text[end]) {
		end++
	}
	return start, end
}

// outlineOfStart reads a template that is cut off within an action, by closing all that is open.
func outlineOfStart(file, start string) *outline {
	const maxOpenBlocks = 30
	action := start[max(strings.LastIndex(start, "{{"), 0):]
	closing := strings.Repeat(`"`, strings.Count(action, `"`)%2)
	closing += strings.Repeat(")", max(strings.Count(action, "(")-strings.Count(action, ")"), 0)) + "}}"
	// If an earlier action is broken, this one is read by itself.
	for _, text := range [...]string{start, strings.Repeat(" ", len(start)-len(action)) + action} {
		for blocks := range maxOpenBlocks {
			parsed, failure := gotemplate.Parse("", gotemplate.TextOf(sourceOf(file, text+closing+strings.Repeat("{{end}}", blocks))))
			if failure == nil {
				return outlineOf(parsed)
			}
			if !failure.IsUnfinished {
				break
			}
		}
	}
	return &outline{}
}

var define = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\{\{-?\s*define\s+"([^"]+)"`)
})

// definesIn finds the named templates of a text that does not parse.
func definesIn(source *syntax.Source) (defines []nameUse) {
	for _, found := range define().FindAllStringSubmatchIndex(source.Text, -1) {
		defines = append(defines, nameUse{source.Text[found[2]:found[3]], source.Span(found[2], found[3])})
	}
	return defines
}
