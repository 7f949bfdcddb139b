// Package ignore reads the comments that silence findings, says which of them
// are of no use, and writes new ones. It knows nothing of settings or baselines.
package ignore

import (
	"embed"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// marker opens a directive in a comment.
const marker = "pulumi-k8s-lsp:"

const (
	verbEntry = "ignore"
	verbFile  = "ignore-file"
)

var (
	unusedIgnore  = &rules.Rule{ID: "unused-ignore", Group: rules.Syntax, Severity: rules.Hint}
	invalidIgnore = &rules.Rule{ID: "invalid-ignore", Group: rules.Syntax, Severity: rules.Hint}
)

//go:embed pages
var pages embed.FS

// Set holds the rules about ignore comments. It has no checks.
var Set = rules.Set{Rules: []*rules.Rule{unusedIgnore, invalidIgnore}, Pages: pages}

// Comments are the ignore comments of a file. They are immutable, and nil silences nothing.
type Comments struct {
	*layout
	all []*comment
	// silenced holds each rule's scopes, sorted by start. The id "" is every rule.
	silenced map[string][]scope
}

type comment struct {
	// whole includes the comment's delimiters.
	whole, verb span
	ids         []span
	alone       bool
}

type scope struct {
	span
	// id is where the rule is named. widest is the index of the scope, this or an earlier one, that ends last.
	id, widest int
}

// Read returns a file's ignore comments. A file with none costs one search for a string.
func Read(path, text string, language syntax.Language) *Comments {
	// A search is fastest from a rare byte, and most files hold no comment.
	if len(text) > syntax.MaxFileSize || !strings.Contains(text, marker[strings.IndexByte(marker, '8'):]) {
		return nil
	}
	c := &Comments{
		layout:   scan(path, text, language, func(part string) bool { return strings.Contains(part, marker) }),
		silenced: map[string][]scope{},
	}
	for _, written := range c.comments {
		if parsed := c.parse(written); parsed != nil {
			c.all = append(c.all, parsed)
		}
	}
	var entry span
	for _, each := range c.all {
		covered := span{0, len(text) + 1}
		switch verb := c.at(each.verb); {
		case verb == verbFile && len(each.ids) == 0:
			c.silenced[""] = append(c.silenced[""], scope{span: covered, id: each.verb.start})
		case verb == verbFile:
		case verb != verbEntry:
			continue
		case !each.alone:
			covered = span{c.lineStart(each.whole.start), c.lineEnd(each.whole.start) + 1}
		default:
			// Comments in a row share their entry.
			if entry.start <= each.whole.start {
				entry = c.entryBelow(each.whole.end)
			}
			covered = entry
		}
		for _, id := range each.ids {
			c.silenced[c.at(id)] = append(c.silenced[c.at(id)], scope{span: covered, id: id.start})
		}
	}
	for _, scopes := range c.silenced {
		slices.SortStableFunc(scopes, func(a, b scope) int { return a.start - b.start })
		for i := range scopes {
			scopes[i].widest = scopes[max(i-1, 0)].widest
			if scopes[i].end >= scopes[scopes[i].widest].end {
				scopes[i].widest = i
			}
		}
	}
	return c
}

// parse reads "pulumi-k8s-lsp: VERB ID, ID any reason", or returns nil for another comment.
func (l *layout) parse(written span) *comment {
	before, _, found := strings.Cut(l.at(written), marker)
	if !found {
		return nil
	}
	c := &comment{whole: written, alone: l.leads(written.start) && l.trails(written.end)}
	if strings.Trim(before, "#/*{- \t\r\n") != "" {
		// It may follow another tool's comment on a line of code, but not code that is commented out.
		opening := strings.TrimRight(before, " \t")
		if c.alone || !strings.HasSuffix(opening, "#") && !strings.HasSuffix(opening, "//") {
			return nil
		}
		c.whole.start += len(strings.TrimRight(opening, "#/"))
	}
	end := min(written.end, l.lineEnd(written.start+len(before)))
	word := func(from int, separators string) span {
		for from < end && strings.IndexByte(separators, l.text[from]) >= 0 {
			from++
		}
		to := from
		for to < end && strings.IndexByte(" \t\r,*#(;:/", l.text[to]) < 0 {
			to++
		}
		return span{from, to}
	}
	c.verb = word(written.start+len(before)+len(marker), " \t")
	for id := word(c.verb.end, " \t:"); id.end > id.start && l.text[id.start] != '-'; id = word(id.end, " \t,") {
		c.ids = append(c.ids, id)
		if !strings.HasPrefix(strings.TrimLeft(l.text[id.end:end], " \t"), ",") {
			break
		}
	}
	return c
}

// Usage records which comments have silenced something.
type Usage map[int]bool

// Silences reports whether a comment covers a finding in this file, and records one that does.
func (c *Comments) Silences(finding *rules.Finding, used Usage) bool {
	if c == nil {
		return false
	}
	at := finding.Location.Start
	for _, id := range []string{finding.Rule.ID, ""} {
		scopes := c.silenced[id]
		after, _ := slices.BinarySearchFunc(scopes, at+1, func(s scope, start int) int { return s.start - start })
		if after == 0 {
			continue
		}
		for _, candidate := range []scope{scopes[after-1], scopes[scopes[after-1].widest]} {
			if candidate.end > at {
				used[candidate.id] = true
				return true
			}
		}
	}
	return false
}

// Misspelt returns a hint for each comment, or rule in one, that cannot be understood.
func (c *Comments) Misspelt(registry *rules.Registry) []*rules.Finding {
	var r rules.Reporter
	correct := func(word span, meant, format string) {
		r.ReportAt(invalidIgnore, c.location(word), format+"; did you mean %q?", syntax.Quote(c.at(word)), meant).
			Suggest("Change to "+meant, []syntax.Edit{{Location: c.location(word), Text: meant}})
	}
	for _, each := range c.all {
		if verb := c.at(each.verb); verb != verbEntry && verb != verbFile {
			if meant := meantVerb(verb); meant != "" {
				correct(each.verb, meant, "%s silences nothing")
			}
			continue
		} else if verb == verbEntry && len(each.ids) == 0 {
			r.ReportAt(invalidIgnore, c.location(each.verb), `this silences nothing; name the rule, as in "ignore unknown-field"`)
		}
		for _, id := range each.ids {
			if registry.Rule(c.at(id)) != nil {
				continue
			}
			if meant := registry.NearestRule(c.at(id)); meant != "" {
				correct(id, meant, "there is no rule %s")
			} else {
				r.ReportAt(invalidIgnore, c.location(id), `there is no rule %s; a reason goes after "--"`, syntax.Quote(c.at(id)))
			}
		}
	}
	return r.Findings()
}

// meantVerb returns the verb that a word was probably meant as, or "" if the comment only mentions this program.
func meantVerb(word string) string {
	if meant := rules.Nearest(word, []string{verbEntry, verbFile}); meant != "" {
		return meant
	}
	stem, rest, _ := strings.Cut(strings.ToLower(word), "-")
	switch {
	case !slices.Contains([]string{"ignore", "disable", "skip", "off"}, stem):
		return ""
	case rest == "file" || rest == "all":
		return verbFile
	}
	return verbEntry
}

// Unused returns a hint for each rule in a comment that silenced nothing.
func (c *Comments) Unused(registry *rules.Registry, used Usage) []*rules.Finding {
	var r rules.Reporter
	for _, each := range c.all {
		if verb := c.at(each.verb); verb == verbFile && len(each.ids) == 0 && !used[each.verb.start] {
			r.ReportAt(unusedIgnore, c.location(each.verb), "this file has no finding to ignore").
				Suggest("Remove the comment", c.remove(each, 0))
		} else if verb != verbEntry && verb != verbFile {
			continue
		}
		for i, id := range each.ids {
			// Whether a cluster would object is not known without one.
			if rule := registry.Rule(c.at(id)); rule != nil && !used[id.start] && rule.Group != rules.Cluster && rule != unusedIgnore {
				r.ReportAt(unusedIgnore, c.location(id), "there is no %s finding here to ignore", rule.ID).
					Suggest("Stop ignoring "+rule.ID, c.remove(each, i))
			}
		}
	}
	return r.Findings()
}
