package workspace

import "sync/atomic"

// Progress counts the files of a lint run as it goes. It is safe for concurrent use.
type Progress struct {
	// Total is 0 until the files have been found.
	Total, Read, Linked atomic.Int64
}

func (p *Progress) start(total int) {
	p.Read.Store(0)
	p.Linked.Store(0)
	p.Total.Store(int64(total))
}
