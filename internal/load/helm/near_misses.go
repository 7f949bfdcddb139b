package helm

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

func keysOf(mapping *syntax.Node) (keys []string) {
	for _, entry := range mapping.Entries() {
		keys = append(keys, entry.Key)
	}
	return keys
}

// nearMiss returns the one of some names that is a typo away from another, or "".
func nearMiss(name string, names []string) string {
	const shortest = 4
	for _, other := range names {
		isSlip := max(len(name), len(other)) >= shortest && rules.Distance(name, other, 1) <= 1 && withoutDigits(name) != withoutDigits(other)
		if other != name && (strings.EqualFold(name, other) || isSlip) {
			return other
		}
	}
	return ""
}

func withoutDigits(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return -1
		}
		return r
	}, name)
}

// isMisspeltKey decides between a key of the values and the name that a template reads: the one that the chart spells less often is the typo.
func isMisspeltKey(workspace files.Reader, c *chart, key, read string) bool {
	texts := []string{filesOf(workspace, c).read("README.md"), filesOf(workspace, c).read(schemaFile)}
	if c.defaults != nil && c.defaults.Span.Source != nil {
		texts = append(texts, c.defaults.Span.Source.Text)
	}
	for _, t := range c.templates {
		texts = append(texts, t.source.Text)
	}
	count := func(name string) (count int) {
		for _, text := range texts {
			for before, after, found := strings.Cut(text, name); found && name != ""; before, after, found = strings.Cut(after, name) {
				if (before == "" || !isWordByte(before[len(before)-1])) && (after == "" || !isWordByte(after[0])) {
					count++
				}
			}
		}
		return count
	}
	// A letter is more often dropped than added.
	return cmp.Or(count(key)-count(read), len(key)-len(read)) < 0
}

// readPaths is a tree of the paths of values that templates read.
type readPaths struct {
	below map[string]*readPaths
	// whole means that all below may be read too.
	whole bool
	// places are where this step is written.
	places []syntax.Span
}

func (r *readPaths) step(name string) *readPaths {
	if r.below[name] == nil {
		if r.below == nil {
			r.below = map[string]*readPaths{}
		}
		r.below[name] = &readPaths{}
	}
	return r.below[name]
}

var pathInText = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\.Values((?:\.\w+)+)`)
})

// add takes in the paths that a chart reads. A library's paths count as those of the chart that uses it.
func (r *readPaths) add(in *instance, isOwn bool) {
	for _, t := range in.templates {
		for _, use := range t.outline().paths {
			if use.steps[0] != "Values" {
				continue
			}
			at := r
			for i, name := range use.steps[1:] {
				if at = at.step(name); isOwn && use.places[i+1].Source != nil {
					at.places = append(at.places, use.places[i+1])
				}
			}
			// A template that gets all values still reads each by its name.
			at.whole = at.whole || use.whole && at != r
		}
	}
	addText := func(dotted string) {
		at := r
		for name := range strings.SplitSeq(strings.Trim(dotted, ". "), ".") {
			at = at.step(name)
		}
		at.whole = true
	}
	if in.defaults != nil && in.defaults.Span.Source != nil {
		// A value may be a template itself.
		for _, found := range pathInText().FindAllStringSubmatch(in.defaults.Span.Source.Text, -1) {
			addText(found[1])
		}
	}
	for _, requirement := range in.requirements {
		for condition := range strings.SplitSeq(textOf(requirement.Get("condition")), ",") {
			addText(condition)
		}
		if slices.Contains(in.absent, textOf(requirement.Get("name"))) {
			addText(aliasOf(requirement))
			addText("global")
		}
	}
	for _, child := range in.children {
		if child.isLibrary() {
			r.add(child, false)
		} else {
			r.step(child.alias).add(child, false)
			r.step("global").whole = true
		}
	}
}

// spellChecker compares the keys of a chart's values with the paths that its templates read.
type spellChecker struct {
	workspace files.Reader
	*spelling
	problems []problem
}

// spelling is what a chart knows of its values' names. It is worked out once, for all installs.
type spelling struct {
	once sync.Once
	root *instance
	read *readPaths
	// defaults has those of the subcharts too.
	defaults *syntax.Node
}

// newSpellChecker returns nil if a template does not parse, and so may read anything.
func newSpellChecker(workspace files.Reader, c *chart) *spellChecker {
	if c.broken || slices.ContainsFunc(c.templates, func(t *templateFile) bool { return t.failure != nil }) {
		return nil
	}
	c.spelling.once.Do(func() {
		c.spelling.root, c.spelling.read = c.instance(), &readPaths{}
		c.spelling.defaults = c.spelling.root.allDefaults()
		c.spelling.read.add(c.spelling.root, true)
	})
	return &spellChecker{workspace: workspace, spelling: c.spelling}
}

func (s *spellChecker) warn(rule *rules.Rule, at syntax.Span, meant, format string, args ...any) {
	s.problems = append(s.problems, problem{rule: rule, severity: rule.Severity, at: at, meant: meant, message: fmt.Sprintf(format, args...)})
}

// checkDefaults pairs each name that is read but not set with a key beside it that nearly matches.
func (s *spellChecker) checkDefaults(values *syntax.Node, read *readPaths) {
	s.checkIndentation(values, nil, read)
	keys := keysOf(values)
	var lookup syntax.Lookup
	for _, name := range slices.Sorted(maps.Keys(read.below)) {
		own := read.below[name]
		if entry := lookup.Get(values, name); entry != nil && entry.Key == name {
			s.checkDefaults(entry, own)
			continue
		}
		near := values.Entry(nearMiss(name, keys))
		if near == nil || len(own.places) == 0 {
			continue
		}
		isKeyRead := read.below[near.Key] != nil
		switch {
		// Charts often take both "host" and "hosts", or a former spelling beside the present one.
		case isKeyRead && (len(own.places) > 1 || strings.EqualFold(name, near.Key) || name+"s" == near.Key || near.Key+"s" == name):
		case !isKeyRead && !read.whole && isMisspeltKey(s.workspace, s.root.chart, near.Key, name):
			s.warn(unreadValue, near.KeySpan, name, "no template reads %s", syntax.Quote(near.Key))
		case !s.isDocumented(name):
			for _, at := range own.places {
				s.warn(unsetValue, at, near.Key, "the values have no %s", syntax.Quote(name))
			}
		}
	}
}

// isDocumented reports whether a key is shown in a comment of the defaults, as one that may be set.
func (s *spellChecker) isDocumented(key string) bool {
	if s.root.defaults == nil {
		return false
	}
	for line := range strings.Lines(s.root.defaults.Span.Source.Text) {
		if comment, isComment := strings.CutPrefix(strings.TrimLeft(line, " "), "#"); isComment && strings.HasPrefix(strings.TrimLeft(comment, "# \t-"), key+":") {
			return true
		}
	}
	return false
}

// checkGiven warns of an install's keys that nothing reads, but that nearly match one that the chart has.
func (s *spellChecker) checkGiven(values, defaults *syntax.Node, read *readPaths) {
	if read == nil {
		read = &readPaths{}
	}
	s.checkIndentation(values, defaults, read)
	var known []string
	for _, entry := range values.Entries() {
		if fallback, own := defaults.Entry(entry.Key), read.below[entry.Key]; fallback != nil || own != nil {
			if own == nil || !own.whole {
				s.checkGiven(entry, fallback, cmp.Or(own, &readPaths{whole: read.whole}))
			}
			continue
		}
		if known == nil {
			known = slices.AppendSeq(keysOf(defaults), maps.Keys(read.below))
			slices.Sort(known)
		}
		if meant := nearMiss(entry.Key, known); meant != "" && !read.whole && values.Entry(meant) == nil && !s.isSpeltOut(entry) {
			s.warn(unreadValue, entry.KeySpan, meant, "the chart does not read %s", syntax.Quote(entry.Key))
		}
	}
}

// isSpeltOut reports whether a template has a key's path in its text. It may reach the values through a variable that is not followed.
func (s *spellChecker) isSpeltOut(entry *syntax.Node) (found bool) {
	holder := "Values"
	if entry.Parent.Parent != nil {
		holder = entry.Parent.Key
	}
	s.root.eachTemplate(nil, func(t *templateFile, _ []string) {
		_, rest, has := strings.Cut(t.source.Text, holder+"."+entry.Key)
		found = found || has && (rest == "" || !isWordByte(rest[0]))
	})
	return found
}

// checkIncludes warns of names that nothing defines, in branches that the values may not take.
func (s *spellChecker) checkIncludes() {
	defined, complete := map[string]bool{}, true
	var collect func(*instance)
	collect = func(in *instance) {
		complete = complete && len(in.absent)+len(in.unread) == 0
		for _, t := range in.templates {
			complete = complete && t.failure == nil
			for name := range t.definitions {
				defined[name] = true
			}
		}
		for _, child := range in.children {
			collect(child)
		}
	}
	collect(s.root)
	for _, t := range s.root.templates {
		for _, use := range t.outline().includes {
			if complete && !defined[use.name] && !strings.Contains(use.name, "/templates/") {
				s.warn(RenderFailure, use.at, rules.Nearest(use.name, slices.Sorted(maps.Keys(defined))), "there is no template named %s", syntax.Quote(use.name))
				s.problems[len(s.problems)-1].severity = rules.Warning
			}
		}
	}
}

// addTo makes a target report the problems so far, but for those at the place of one of its own.
func (s *spellChecker) addTo(target *load.Target) {
	check, problems := target.Check, s.problems
	s.problems = nil
	target.Check = func(p *rules.Pass) {
		check(p)
		taken := map[syntax.Location]bool{}
		for _, finding := range p.Findings() {
			taken[finding.Location] = true
		}
		for _, found := range problems {
			if at := found.at.Location(); !taken[at] && !IsArchived(at.Path) {
				found.reportOn(p)
			}
		}
	}
}
