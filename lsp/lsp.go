// Package lsp is the language server. It holds no rule: it keeps the editor's
// documents in step, and puts what the engine finds into the protocol's terms.
package lsp

import (
	"context"
	"io"

	"pulumi-k8s-lsp/lsp/internal/server"
)

// Options adapt a server to the program that runs it. The zero value is ready to use.
type Options struct {
	// Version is what the server tells the editor about itself.
	Version string
	// Log receives internal errors and malformed messages. It may be nil.
	Log io.Writer
	// ClientProcessID, if not 0, is the editor's process. The server ends when that does,
	// as it does with the process that the initialize request names.
	ClientProcessID int
}

// ErrNoShutdown means that the editor said to exit, or died, without first asking for a shutdown.
var ErrNoShutdown = server.ErrNoShutdown

// Serve answers one editor until it exits, in ends, a write to out fails, or ctx
// ends. Neither a malformed message nor an internal error ends it. It returns nil
// after an orderly exit, at the end of in, or if ctx is cancelled. It closes
// neither stream, so a read from in may still be pending when it returns.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	if options.Log == nil {
		options.Log = io.Discard
	}
	return server.Serve(ctx, in, out, server.Options(options))
}
