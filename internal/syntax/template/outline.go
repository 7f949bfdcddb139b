package template

import (
	"fmt"
	"sort"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// outline is a template's text, cut up by its actions and nested by its blocks.
type outline struct {
	source  *syntax.Source
	actions []action
	// after holds the branch that the text after each action lies in.
	after []*branch
	// branches lists those that can be printed, in source order. The first is the whole text.
	branches    []*branch
	assignments map[string][]string
	problems    []syntax.Problem
	tooDeep     bool
}

// block is the branches from an opening action to its end.
type block struct {
	opener   *action
	branches []*branch
}

// branch is text that is printed as a whole or not at all.
type branch struct {
	parent     *branch
	block      *block // nil for the whole text
	start, end int
	// condition is "" for a bare else.
	condition string
	steps     []step
	hidden    bool
	// seen means that a rendering has taken the branch; done, all the branches within it too.
	seen, done bool
}

// step is a text, then an action that prints or a block, if either is set.
type step struct {
	start, end int
	action     *action
	block      *block
}

func (b *branch) holds(other *branch) bool { return b.start <= other.start && other.end <= b.end }

func newOutline(source *syntax.Source, language Language) *outline {
	o := &outline{source: source, assignments: map[string][]string{}}
	var unclosed []int
	switch language {
	case Go:
		o.actions, unclosed = lexGo(source.Text)
	case Mixed:
		o.actions = lexMixed(source.Text)
	case Ytt:
		o.actions = lexYtt(source.Text)
	}
	for _, start := range unclosed {
		o.note(syntax.Malformed, start, start+2, `this "{{" is never closed`)
	}
	placeOnLines(source.Text, o.actions)
	o.nest()
	// An unclosed action may be the very "if" or "end" that is lacking.
	if len(unclosed) > 0 && !o.tooDeep {
		o.problems = o.problems[:len(unclosed)]
	}
	return o
}

func (o *outline) nest() {
	current := &branch{end: len(o.source.Text)}
	o.branches = []*branch{current}
	o.after = make([]*branch, 0, len(o.actions))
	previous, depth := &action{}, 0
	for i := range o.actions {
		a := &o.actions[i]
		current.steps = append(current.steps, o.textBetween(previous, a))
		last := &current.steps[len(current.steps)-1]
		switch {
		case a.role == prints:
			last.action = a
		case a.role == silent:
			if name := assigned(a.code); name != "" {
				o.assignments[name] = append(o.assignments[name], a.code)
			}
		case a.role != otherwise && a.role != closes:
			if depth++; depth > syntax.MaxDepth {
				o.problems, o.tooDeep = nil, true
				o.note(syntax.LimitExceeded, a.start, a.end, fmt.Sprintf("blocks nest deeper than the limit of %d levels", syntax.MaxDepth))
				return
			}
			last.block = &block{opener: a}
			current = o.addBranch(last.block, current, a)
		case current.block == nil:
			o.note(syntax.Malformed, a.start, a.end, `no "if", "with", "range" or "define" is open here`)
		case a.role == otherwise:
			current.end = a.start
			current = o.addBranch(current.block, current.parent, a)
		default:
			current.end = a.start
			current = current.parent
			depth--
		}
		o.after, previous = append(o.after, current), a
	}
	current.steps = append(current.steps, o.textBetween(previous, &action{start: len(o.source.Text)}))
	for ; current.block != nil; current = current.parent {
		o.note(syntax.Malformed, current.block.opener.start, current.block.opener.end, `this block has no "{{ end }}"`)
	}
}

func (o *outline) addBranch(b *block, parent *branch, a *action) *branch {
	added := &branch{parent: parent, block: b, start: a.end, end: len(o.source.Text), condition: a.code, hidden: parent.hidden || b.opener.role == hides}
	b.branches = append(b.branches, added)
	if !added.hidden {
		o.branches = append(o.branches, added)
	}
	return added
}

// textBetween trims as the actions ask, except that a fragment keeps a line to itself.
func (o *outline) textBetween(before, after *action) step {
	text, s := o.source.Text, step{start: before.end, end: after.start}
	if before.trimAfter && !before.isFragment() {
		s.start = s.end - len(strings.TrimLeft(text[s.start:s.end], " \t\r\n"))
	}
	if after.isFragment() {
		s.end = s.start + len(strings.TrimRight(text[s.start:s.end], " \t"))
	} else if after.trimBefore {
		s.end = s.start + len(strings.TrimRight(text[s.start:s.end], " \t\r\n"))
	}
	return s
}

func (o *outline) note(fault syntax.Fault, start, end int, message string) {
	const maxProblems = 20
	if len(o.problems) < maxProblems {
		o.problems = append(o.problems, syntax.Problem{Fault: fault, Span: o.source.Span(start, end).FirstLine(), Message: message})
	}
}

// nextAction returns the position of the first action that ends after an offset.
func (o *outline) nextAction(offset int) int {
	return sort.Search(len(o.actions), func(i int) bool { return o.actions[i].end > offset })
}

func (o *outline) branchAt(offset int) *branch {
	if before := min(o.nextAction(offset), len(o.after)); before > 0 {
		return o.after[before-1]
	}
	return o.branches[0]
}

// assignmentsIn returns the first few assignments to each variable that code names.
func (o *outline) assignmentsIn(code string) (found []string) {
	const few = 4
	for _, rest := range strings.Split(code, "$")[1:] {
		name, _ := firstWord(rest)
		all := o.assignments["$"+name]
		found = append(found, all[:min(len(all), few)]...)
	}
	return found
}
