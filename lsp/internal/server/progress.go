package server

import (
	"fmt"

	"go.lsp.dev/protocol"
)

// worthShowing is the number of files from which indexing takes long enough to notice.
const worthShowing = 200

type progress struct{ done, total int }

// Indexing passes the indexer's state on. It never waits for the editor: a newer state replaces an unread one.
func (s *server) Indexing(done, total int) {
	if total < worthShowing {
		return
	}
	select {
	case <-s.progress:
	default:
	}
	s.progress <- progress{done, total}
}

func (s *server) showProgress() {
	var token protocol.ProgressToken
	send := func(value any) {
		s.notify(protocol.MethodProgress, &protocol.ProgressParams{Token: token, Value: rawJSON(value)})
	}
	for serial := 1; ; serial++ {
		var state progress
		select {
		case state = <-s.progress:
		case <-s.ctx.Done():
			return
		}
		message, percentage := new(fmt.Sprintf("%d of %d files", state.done, state.total)), new(uint32(100*state.done/state.total))
		if token == nil {
			token = protocol.String(fmt.Sprintf("%s/indexing/%d", name, serial))
			if !s.call(protocol.MethodWindowWorkDoneProgressCreate, &protocol.WorkDoneProgressCreateParams{Token: token}, nil) {
				return
			}
			send(&protocol.WorkDoneProgressBegin{
				Kind: "begin", Title: "Indexing Kubernetes objects", Message: message, Percentage: percentage,
			})
		} else {
			send(&protocol.WorkDoneProgressReport{Kind: "report", Message: message, Percentage: percentage})
		}
		if state.done == state.total {
			send(&protocol.WorkDoneProgressEnd{Kind: "end"})
			token = nil
		}
	}
}
