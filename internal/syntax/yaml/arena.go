package yaml

import (
	"bytes"
	"slices"
	"sync"

	"pulumi-k8s-lsp/internal/syntax"
)

// Arena is memory for trees that are needed only briefly. Reusing it spares the
// collector most of a run's garbage. A nil arena leaves all to the collector.
type Arena struct {
	nodes   pile[syntax.Node]
	links   pile[*syntax.Node]
	stack   []*syntax.Node
	scratch bytes.Buffer
}

// chunkSize is in elements. An arena keeps up to maxChunks, but only fewChunks
// once it has needed no more for smallUses trees in a row.
const (
	chunkSize = 32
	maxChunks = 1024
	fewChunks = 128
	smallUses = 256
)

var arenas = sync.Pool{New: func() any { return new(Arena) }}

// NewArena returns an empty arena, for one goroutine.
func NewArena() *Arena { return arenas.Get().(*Arena) }

// Release ends the life of every tree that was read into the arena. Their texts and spans stay valid.
func (a *Arena) Release() {
	a.nodes.reset()
	a.links.reset()
	arenas.Put(a)
}

// pile hands out zeroed chunks.
type pile[T any] struct {
	chunks [][]T
	used   int
	small  int // how many trees in a row were small
}

func (p *pile[T]) take() []T {
	if p.used == maxChunks {
		return make([]T, chunkSize)
	}
	if p.used == len(p.chunks) {
		p.chunks = append(p.chunks, make([]T, chunkSize))
	}
	p.used++
	return p.chunks[p.used-1]
}

func (p *pile[T]) reset() {
	for _, chunk := range p.chunks[:p.used] {
		clear(chunk)
	}
	if p.small++; p.used > fewChunks {
		p.small = 0
	} else if p.small == smallUses && len(p.chunks) > fewChunks {
		p.chunks = slices.Delete(p.chunks, fewChunks, len(p.chunks))
	}
	p.used = 0
}

// newNode takes a node from a slab which, with no arena, is sized by the text that is left.
func (p *parser) newNode() *syntax.Node {
	if len(p.slab) == 0 {
		p.refill()
	}
	node := &p.slab[0]
	p.slab = p.slab[1:]
	p.nodes++
	return node
}

// maxWritten keeps one document's tree within about a gigabyte. Real objects that fill a file to its size limit have half as many nodes.
const maxWritten = 5_000_000

func (p *parser) refill() {
	if p.nodes-p.copies > maxWritten {
		p.exceed(min(p.pos, len(p.text)-1), "this document has more than the limit of %d values", maxWritten)
	}
	if arena := p.options.Arena; arena != nil {
		p.slab = arena.nodes.take()
	} else {
		p.slab = make([]syntax.Node, min(4+(len(p.text)-p.pos)/48, chunkSize))
	}
}

// newItems returns room for exactly count items.
func (p *parser) newItems(count int) (items []*syntax.Node) {
	switch arena := p.options.Arena; {
	case count <= len(p.links):
	case count > chunkSize/2:
		return make([]*syntax.Node, count)
	case arena != nil:
		p.links = arena.links.take()
	default:
		p.links = make([]*syntax.Node, chunkSize)
	}
	items, p.links = p.links[:count:count], p.links[count:]
	return items
}
