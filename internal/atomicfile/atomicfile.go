// Package atomicfile writes a file in one step, so that a reader, a crash or a
// full disk meets either the old text or the new. It follows no link.
package atomicfile

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
)

// Write creates or replaces a file. Only its owner can read it, unless adjust,
// which may be nil, gives the draft another mode. The error is the bare cause,
// since the draft's name would mean nothing to the user.
func Write(path, content string, adjust func(draft *os.File) error) error {
	defer holdSignals()()
	draft, err := os.CreateTemp(filepath.Dir(path), ".pulumi-k8s-lsp-*")
	if err != nil {
		return cause(err)
	}
	if _, err = draft.WriteString(content); err == nil && adjust != nil {
		err = adjust(draft)
	}
	if err = cmp.Or(err, draft.Sync(), draft.Close()); err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		_ = os.Remove(draft.Name())
	}
	return cause(err)
}

func cause(err error) error { return cmp.Or(errors.Unwrap(err), err) }
