package helm

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"k8s.io/apimachinery/pkg/util/validation"

	"pulumi-k8s-lsp/internal/load/helm/gotemplate"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/structure"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// printing is how a value or a key came to be in an object.
type printing struct {
	action syntax.Span
	// bare means that a value was printed as it is, so that the template decides its type.
	bare bool
	// blank means that it takes in a value which the chart leaves for its user to set.
	blank bool
	// empty means that it is a mapping which the values leave as {}, for their user to fill.
	empty bool
	// longByRelease means that it is too long for a name only because the release's name, which we made up, is in it.
	longByRelease bool
	// opensBlock marks a key at the top of a named template's text, which the action's indentation places.
	opensBlock bool
}

// addObjects reads a file's output as Helm does: split at each line that starts with three dashes.
func (r *release) addObjects(output gotemplate.Output) {
	start, offset := 0, 0
	for line := range strings.Lines(output.String) {
		if strings.HasPrefix(line, "---") || start == 0 && strings.HasPrefix(strings.TrimSpace(line), "---") && strings.TrimSpace(output.String[:offset]) == "" {
			r.addDocument(output, start, offset)
			start = offset + strings.Index(line, "---") + len("---")
		}
		offset += len(line)
	}
	r.addDocument(output, start, len(output.String))
}

func (r *release) addDocument(output gotemplate.Output, start, end int) {
	text := strings.TrimLeftFunc(output.String[start:end], unicode.IsSpace)
	if text == "" {
		return
	}
	d := &rendered{release: r, Text: output.Text, offset: end - len(text), incomplete: output.Incomplete}
	if head, _, hasSpec := strings.Cut(text, "\nspec:"); r.IsDeployed && hasSpec && strings.Contains(head, "\nkind: CustomResourceDefinition") {
		// A CRD's schema is the chart's own, and often most of its output.
		text, d.incomplete = head, true
	}
	if gotemplate.HasUnknownLine(text) {
		text, d.incomplete = withoutUnknownLines(text), true
	}
	d.source = &syntax.Source{Text: text + "\n"}
	read := yaml.Parse(d.source, rules.ManifestOptions)
	for _, found := range read.Problems {
		if found.Fault == syntax.Malformed || found.Fault == syntax.Template || found.Fault == syntax.LimitExceeded || found.Fault == syntax.LostSeparator {
			d.reportBroken(found)
			return
		}
	}
	for _, root := range read.Roots {
		if root.Kind == syntax.Null || !root.Known() {
			continue
		}
		d.locate(root)
		objects := rules.Manifests(rules.Template, root)
		for _, object := range objects {
			d.checkSelector(object)
		}
		r.target.Objects = append(r.target.Objects, objects...)
		isList := strings.HasSuffix(textOf(root.Get("kind")), "List")
		if len(objects) == 0 && !isList && root.Complete() && len(root.Items)+len(root.Text) > 0 && root.Entry("kind").Known() && !d.incomplete {
			r.report(structure.StrayDocument, root.Heading(), "this is rendered as a document with no apiVersion and kind, so Helm cannot install it")
		}
	}
}

// withoutUnknownLines blanks the lines that may stand for anything, and keeps every offset.
func withoutUnknownLines(text string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		if gotemplate.HasUnknownLine(line) {
			line = strings.Repeat(" ", len(line)-1) + "\n"
		}
		kept.WriteString(line)
	}
	return kept.String()
}

// rendered is one document of the output.
type rendered struct {
	*release
	gotemplate.Text
	source *syntax.Source
	// offset is where the source starts in the text.
	offset     int
	incomplete bool
	scratch    [4]gotemplate.Piece
	// versioned holds the nodes that take in the version of the chart or its application, with the action that prints each.
	versioned map[*syntax.Node]syntax.Span
}

// piecesOf returns those that spell a span of the source, but for quotes and spaces of a template's own. The next call overwrites them.
func (d *rendered) piecesOf(at syntax.Span) (pieces []gotemplate.Piece) {
	pieces = d.scratch[:0]
	start, end := d.offset+at.Start, min(d.offset+at.End, len(d.String))
	all := d.Within(start, end)
	if len(all) == 1 {
		return append(pieces, all[0].Clipped(start, end))
	}
	for _, p := range all {
		if p = p.Clipped(start, end); p.Node != nil || p.Blank || strings.Trim(d.String[p.Start:p.End], "\"' \n") != "" {
			pieces = append(pieces, p)
		}
	}
	if len(pieces) == 0 && len(all) > 0 {
		pieces = append(pieces, all[0].Clipped(start, end))
	}
	return pieces
}

// locate moves a node and all below it from the output to where they were written.
func (d *rendered) locate(n *syntax.Node) {
	var before *syntax.Node
	var misplacing syntax.Span
	for _, item := range n.Items {
		if n.Kind == syntax.Mapping {
			action := d.locateKey(item)
			// A block that stands beside an empty key, rather than beneath it, is not indented enough.
			if action.Source != nil && (action == misplacing || before != nil && before.Style == syntax.Implied && d.opensNextLine(before, action)) {
				misplacing = action
				item.AddOrigin(syntax.Origin{At: item.KeySpan, Note: "written here"})
				item.KeySpan, item.Extend().Dialect = action, syntax.ReadOnly{}
			}
			before = item
		}
		d.locate(item)
	}
	if n.Kind == syntax.Mapping && slices.ContainsFunc(n.Items, hasUnknownKey) {
		n.Items = slices.DeleteFunc(n.Items, hasUnknownKey)
		n.Mark(syntax.Open)
	}
	if n.Extra != nil {
		n.Extra.Alias, n.Extra.Anchor = syntax.Span{}, syntax.Span{}
	}
	if len(n.Items) == 0 {
		d.locateValue(n)
	} else {
		n.Span = cmp.Or(n.Items[0].KeySpan, n.Items[0].Span)
	}
	switch {
	case gotemplate.HoldsUnknown(n.Text), d.incomplete && !n.Kind.IsCollection() && n.Empty():
		n.Forget()
	case d.incomplete && n.Kind.IsCollection():
		n.Mark(syntax.Open)
	}
}

func hasUnknownKey(entry *syntax.Node) bool { return gotemplate.HoldsUnknown(entry.Key) }

// opensNextLine reports whether an action directly follows a key in its template, indented as if to give that key's value.
func (d *rendered) opensNextLine(entry *syntax.Node, action syntax.Span) bool {
	key := entry.KeySpan
	if key.Source != action.Source || key.End > action.Start || strings.Trim(key.Source.Text[key.End:action.Start], ": \r\n") != "" {
		return false
	}
	return syntax.Column(key.Source.Text, action.Start) > syntax.Column(key.Source.Text, key.Start)
}

// locateKey returns the action that printed the key, or nowhere.
func (d *rendered) locateKey(entry *syntax.Node) syntax.Span {
	pieces := d.piecesOf(entry.KeySpan)
	if len(pieces) == 0 {
		entry.KeySpan = syntax.Span{}
		return syntax.Span{}
	}
	p := mainOf(pieces, d.String)
	entry.KeySpan = p.At
	if len(pieces) > 1 || !p.Verbatim && !p.IsKey || p.Derived {
		entry.Extend().Dialect = syntax.ReadOnly{}
	}
	if p.Action.Source != nil && p.Action != p.At {
		entry.AddOrigin(syntax.Origin{At: p.Action, Note: "printed here"})
		if holder := entry.Parent; p.Node == nil && (holder.KeySpan.Source != p.At.Source || len(holder.Origins()) == 0) {
			d.printedBy[p.At.Location()] = printing{action: p.Action, opensBlock: true}
		}
	}
	return p.Action
}

func (d *rendered) locateValue(n *syntax.Node) {
	written := n.Span
	if n.Style == syntax.Implied {
		// What was printed as nothing may lie after the space.
		written.End += len(written.Source.Text[written.End:]) - len(strings.TrimLeft(written.Source.Text[written.End:], " "))
	}
	pieces := d.piecesOf(written)
	isBlank := slices.ContainsFunc(pieces, func(p gotemplate.Piece) bool { return p.Blank })
	if len(pieces) == 0 || n.Style == syntax.Implied && !isBlank {
		if n.Style == syntax.Implied && isFilledByCondition(n.KeySpan) {
			d.printedBy[n.KeySpan.Location()] = printing{blank: true}
		}
		n.Span = syntax.Span{Source: n.KeySpan.Source, Start: n.KeySpan.End, End: n.KeySpan.End}
		return
	}
	p := mainOf(pieces, d.String)
	isWhole := len(pieces) == 1 && !p.Derived
	n.Span = p.At
	switch {
	case p.Node != nil && isWhole && !p.IsKey && p.Node.Scalar() && n.Scalar() && p.Node.Kind != n.Kind && (p.Node.Kind == syntax.String || n.Kind == syntax.String):
		// The template has added quotes, or lost them.
		n.Span = p.Action
		n.AddOrigin(syntax.Origin{At: p.At, Note: "the value"})
		n.Extra.Dialect = syntax.ReadOnly{}
	case p.Node != nil && isWhole && !p.IsKey && p.Node.Text == n.Text && p.Node.Extra == nil:
		n.Style, n.Flags = p.Node.Style, n.Flags|p.Node.Flags&syntax.Aliased
		n.AddOrigin(syntax.Origin{At: p.Action, Note: "printed here"})
	case p.Verbatim && isWhole && p.At.End-p.At.Start == written.End-written.Start:
	default:
		if n.Extend().Dialect = (syntax.ReadOnly{}); p.Action.Source != nil && p.Action != p.At {
			n.AddOrigin(syntax.Origin{At: p.Action, Note: "printed here"})
		}
	}
	if p.Action.Source != nil {
		how := printing{action: p.Action, bare: isWhole && !p.Encoded && n.Kind != syntax.String, blank: isBlank}
		how.empty = n.Kind == syntax.Mapping && p.Node != nil
		excess := len(n.Text) - longestName(n)
		how.longByRelease = d.Release == "" && 0 < excess && excess < len(defaultRelease) && strings.Contains(n.Text, defaultRelease)
		// One helper may print names of several lengths.
		how.longByRelease = how.longByRelease || d.printedBy[n.Mention().Location()].longByRelease
		if d.printedBy[n.Mention().Location()] = how; how.blank || how.empty {
			d.printedBy[n.KeySpan.Location()] = how
		}
	}
	for _, p := range pieces {
		if p.Node != nil && strings.HasSuffix(p.Node.Key, "Version") && path.Base(p.At.Location().Path) == chartFile {
			if d.versioned == nil {
				d.versioned = map[*syntax.Node]syntax.Span{}
			}
			d.versioned[n] = p.Action
		}
	}
}

// longestName returns how long a value may be if it is a name.
func longestName(value *syntax.Node) int {
	const ofCronJob = 52
	if holder := value.Parent; holder != nil && holder.Key == "metadata" && holder.Parent.Get("kind").Equals("CronJob") {
		return ofCronJob
	}
	return validation.DNS1123LabelMaxLength
}

// isFilledByCondition reports whether a key in a template is followed by a block or a named template,
// which would print its value if some value were set.
func isFilledByCondition(key syntax.Span) bool {
	if key.Source == nil {
		return false
	}
	action, isAction := strings.CutPrefix(strings.TrimLeft(key.Source.Text[key.End:], ": \r\n"), "{{")
	keyword, _, _ := strings.Cut(strings.TrimLeft(action, "- "), " ")
	return isAction && slices.Contains([]string{"if", "with", "range", "include", "template"}, keyword)
}

var tidy = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[a-z0-9./:"' -]*$`)
})

// mainOf returns the piece of a scalar that is likeliest to be at fault if it is wrong.
func mainOf(pieces []gotemplate.Piece, text string) gotemplate.Piece {
	if len(pieces) == 1 {
		return pieces[0]
	}
	rank := func(p gotemplate.Piece) (rank int) {
		if p.Blank {
			rank += 8
		}
		if p.End-p.Start < 256 && !tidy().MatchString(text[p.Start:p.End]) {
			rank += 4
		}
		if file := path.Base(p.At.Location().Path); p.Node != nil && file != chartFile {
			if rank++; file != defaultsFile {
				rank++
			}
		}
		return rank
	}
	return slices.MaxFunc(pieces, func(a, b gotemplate.Piece) int { return rank(a) - rank(b) })
}

// reportBroken finds the text of a chart that keeps its output from being YAML.
func (d *rendered) reportBroken(found syntax.Problem) {
	if d.incomplete {
		return
	}
	text := d.source.Text
	lineStart := strings.LastIndexByte(text[:found.Span.Start], '\n') + 1
	line, _, _ := strings.Cut(text[lineStart:], "\n")
	content := strings.TrimLeft(line, " ")
	pieces := d.piecesOf(d.source.Span(lineStart+len(line)-len(content), lineStart+len(line)))
	if len(pieces) == 0 {
		pieces = d.Within(0, len(d.String))
	}
	if len(pieces) == 0 {
		return
	}
	// The parser's words may quote the line, which may hold a secret from the values.
	message := "what this renders is not YAML: " + quotation().ReplaceAllString(found.Message, "this")
	at, isLiteral := cmp.Or(pieces[0].Action, pieces[0].At), pieces[0].Action.Source == nil
	var other syntax.Span
	for _, p := range pieces {
		if p.Node != nil && !p.Encoded && strings.ContainsAny(d.String[p.Start:p.End], "\"':#{}[]*&!%@`,") {
			at, other, isLiteral = p.At, p.Action, false
			message = "this is printed without being quoted or escaped, so the output is not YAML"
		}
	}
	if indentAfterSpaces().MatchString(lineOf(at)) {
		message += "; the spaces before this action move only its first line, so use nindent and {{-"
	} else if !isLiteral && other.Source == nil && strings.Contains(at.Text(), "indent") {
		message += "; check the number of spaces"
	}
	reported := d.report(rules.SyntaxError, at.FirstLine(), "%s", message)
	reported.other, reported.note = other, "printed here"
	isBlank := func(p gotemplate.Piece) bool { return p.Blank }
	if !d.IsDeployed && (strings.Contains(line, printedNil) || slices.ContainsFunc(pieces, isBlank)) {
		reported.severity, reported.at = rules.Warning, cmp.Or(pieces[len(pieces)-1].Action, at).FirstLine()
		reported.message = "this prints a value that is not set, so the output is not YAML unless whoever installs the chart sets it"
	}
}

// printedNil is how printf shows a value that is not set.
const printedNil = "%!s(<nil>)"

var (
	quotation = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`"[^"]{4,}"`)
	})
	indentAfterSpaces = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^ +\{\{[^-].*\bindent \d`)
	})
)

func lineOf(at syntax.Span) string {
	if at.Source == nil {
		return ""
	}
	line, _, _ := strings.Cut(at.Source.Text[strings.LastIndexByte(at.Source.Text[:at.Start], '\n')+1:], "\n")
	return line
}

// checkSelector warns of a selector that changes with each version, though the server lets none change.
func (d *rendered) checkSelector(object *rules.Object) {
	if !slices.Contains([]string{"Deployment", "StatefulSet", "DaemonSet", "ReplicaSet"}, object.Kind) {
		return
	}
	for _, label := range object.Root.At("spec", "selector", "matchLabels").Entries() {
		if action, isVersioned := d.versioned[label]; isVersioned {
			reported := d.report(versionInSelector, action, "the selector's label %s holds the chart's version, but a selector cannot change, so the next upgrade is refused", syntax.Quote(label.Key))
			reported.other, reported.note = label.KeySpan, "the label"
			return
		}
	}
}
