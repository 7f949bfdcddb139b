package template

import (
	"bytes"
	"slices"
	"sort"
	"strings"
)

// placeholder stands for what an action prints within a line. It is a
// private-use character, which YAML reads as a part of any scalar.
const placeholder = "\ue000"

// rendering is a template written out with one branch taken in each block.
type rendering struct {
	template string
	text     []byte
	pieces   []piece
	holes    []hole
	// truth holds what has been assumed of each condition, so that blocks with the same one agree.
	truth  map[string]bool
	target *branch
}

// piece says which part of the template the text from an offset on stands for.
type piece struct {
	at, start, end int
	copied         bool
}

// render writes the template out, taking target and as many other unseen branches as agree with it.
// It takes over the buffers of the last rendering.
func (o *outline) render(target *branch, last *rendering) *rendering {
	r := &rendering{
		template: o.source.Text, target: target, truth: map[string]bool{},
		text: slices.Grow(last.text[:0], len(o.source.Text)), pieces: slices.Grow(last.pieces[:0], len(o.actions)), holes: last.holes[:0],
	}
	for b := target; b.block != nil; b = b.parent {
		r.assume(b)
	}
	r.write(o.branches[0])
	r.dropOrphans()
	return r
}

func (r *rendering) write(b *branch) {
	b.seen, b.done = true, true
	for _, s := range b.steps {
		r.copy(s.start, s.end)
		switch {
		case s.action != nil:
			r.print(s.action)
		case s.block == nil:
		case s.block.opener.role == hides:
			if word, _ := firstWord(s.block.opener.code); word != "define" {
				r.holes = append(r.holes, hole{at: len(r.text), deepest: unbounded})
			}
		default:
			if taken := r.choose(s.block); taken != nil {
				r.assume(taken)
				r.write(taken)
			}
			for _, inner := range s.block.branches {
				b.done = b.done && inner.done
			}
		}
	}
}

func (r *rendering) copy(start, end int) {
	if start == end {
		return
	}
	// Text that trimming joins to the end of a fragment relies on that to end in its indentation.
	if last := len(r.holes) - 1; last >= 0 && r.holes[last].at == len(r.text) && bytes.HasSuffix(r.text, []byte("\n")) {
		if margin := strings.TrimRight(r.template[:start], " "); strings.HasSuffix(margin, "\n") {
			start = len(margin)
		}
	}
	// Helm splits documents at a "---" that trimming has joined to the next line.
	if line := r.text[max(len(r.text)-4, 0):]; !isSpace(r.template[start]) && (string(line) == "---" || string(line) == "\n---") {
		r.text = append(r.text, '\n')
	}
	r.pieces = append(r.pieces, piece{len(r.text), start, end, true})
	r.text = append(r.text, r.template[start:end]...)
}

func (r *rendering) print(a *action) {
	if a.isFragment() {
		r.holes = append(r.holes, holeOf(a, len(r.text)))
		return
	}
	r.pieces = append(r.pieces, piece{len(r.text), a.start, a.end, false})
	r.text = append(r.text, placeholder...)
	// Indented output has more lines than the one that it starts on.
	if a.ends && strings.Contains(a.code, "indent") {
		_, width := a.indentation()
		r.holes = append(r.holes, hole{at: len(r.text), shallowest: width, deepest: unbounded, orphansBeyond: unbounded})
	}
}

// choose returns the branch to take, or nil if the conditions assumed so far rule all out.
func (r *rendering) choose(b *block) (taken *branch) {
	for _, next := range b.branches {
		if next.holds(r.target) {
			return next
		}
	}
	for _, next := range b.branches {
		condition, negated := bare(next.condition)
		value, assumed := r.truth[condition]
		if assumed && value == negated {
			continue
		}
		if taken == nil || taken.done && !next.done {
			taken = next
		}
		if assumed {
			break
		}
	}
	return taken
}

// assume records what must hold for a branch to be taken.
func (r *rendering) assume(taken *branch) {
	for _, b := range taken.block.branches {
		if condition, negated := bare(b.condition); condition != "" {
			r.truth[condition] = (b == taken) != negated
		}
		if b == taken {
			return
		}
	}
}

// bare strips a condition of "not" and of brackets around all of it.
func bare(condition string) (_ string, negated bool) {
	if word, rest := firstWord(condition); word == "not" {
		condition, negated = rest, true
	}
	if inner, ok := strings.CutPrefix(condition, "("); ok && strings.IndexByte(inner, ')') == len(inner)-1 {
		condition = strings.TrimSpace(strings.TrimSuffix(inner, ")"))
	}
	return condition, negated
}

// dropOrphans blanks the lines that continue a fragment, since their parent is out of sight.
func (r *rendering) dropOrphans() {
	next, start, keyColumn := 0, 0, 0
	beyond, owner := unbounded, &hole{}
	// mappings are the columns of those that are open. Dashes at ownDashes go under a key that a fragment has printed.
	var mappings []int
	ownDashes, awaitsValue := unbounded, false
	for line := range bytes.Lines(r.text) {
		for ; next < len(r.holes) && r.holes[next].at <= start; next++ {
			h := &r.holes[next]
			limit := h.orphansBeyond
			if !h.indented {
				limit = max(limit, keyColumn)
			}
			if limit < beyond {
				beyond, owner = limit, h
			}
			if h.named && h.indented && !awaitsValue && slices.Contains(mappings, h.shallowest) {
				ownDashes = h.shallowest
			}
			awaitsValue = false
		}
		start += len(line)
		switch content := bytes.TrimLeft(line, " "); {
		case len(content) == 0 || isSpace(content[0]) || content[0] == '#':
		case len(line)-len(content) > beyond, len(line)-len(content) == ownDashes && content[0] == '-':
			beyond = min(beyond, ownDashes)
			owner.deepest = unbounded
			for i := range line {
				line[i] = '\n'
			}
		default:
			beyond, keyColumn = unbounded, len(line)-len(bytes.TrimLeft(content, "- "))
			mappings = append(slices.DeleteFunc(mappings, func(column int) bool { return column > len(line)-len(content) || column == keyColumn }), keyColumn)
			ownDashes, awaitsValue = unbounded, bytes.HasSuffix(bytes.TrimSpace(content), []byte(":"))
		}
	}
}

// start returns the offset in the template of text that starts at an offset of the rendering.
func (r *rendering) start(at int) int {
	p := r.pieceAt(at)
	if !p.copied {
		return p.start
	}
	return min(p.start+at-p.at, p.end)
}

// end is start for text that ends at the offset.
func (r *rendering) end(at int) int {
	p := r.pieceAt(max(at-1, 0))
	if !p.copied {
		return p.end
	}
	return min(p.start+at-p.at, p.end)
}

func (r *rendering) pieceAt(at int) piece {
	after := sort.Search(len(r.pieces), func(i int) bool { return r.pieces[i].at > at })
	if after == 0 {
		return piece{}
	}
	return r.pieces[after-1]
}
