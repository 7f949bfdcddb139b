// Package files is the only way in which checks see other files. It does no
// I/O itself: the workspace supplies a Reader that stays inside its roots.
package files

// Reader gives access to a workspace. Paths are absolute, clean and
// slash-separated. Anything outside the workspace does not exist.
// A Reader is safe for concurrent use.
type Reader interface {
	// Read returns a file's text in UTF-8, with unsaved edits and no byte-order mark.
	Read(path string) (string, error)
	// List returns a folder's entries, sorted by name. It is cached.
	List(folder string) ([]Entry, error)
	// Memo returns what compute gave for key, until any file changes. Keys are
	// values of a private type, as for context.WithValue.
	Memo(key any, compute func() any) any
}

// Entry is a name in a folder.
type Entry struct {
	Name     string
	IsFolder bool
}
