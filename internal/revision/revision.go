// Package revision reads a folder as it was at a git revision, through the git program.
//
// It uses only commands that read objects, so that no hook, filter or transport of the repository's own runs.
package revision

import (
	"bufio"
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/syntax"
)

// Source is a files.Source of the regular files at one commit.
type Source struct {
	root string
	// blobs has the id of each file, and listings the entries of each folder.
	blobs    map[string]string
	listings map[string][]files.Entry

	mu     sync.Mutex // guards reader
	reader *blobReader
}

func git(folder string, args ...string) *exec.Cmd {
	command := exec.Command("git", append([]string{"--no-pager", "-c", "core.fsmonitor=false", "-C", folder}, args...)...)
	// A partial clone would fetch what it lacks, with whatever program its settings name.
	command.Env = append(os.Environ(), "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_TERMINAL_PROMPT=0")
	return command
}

// Open lists a folder, whose path is absolute and slash-separated, at a revision.
func Open(folder, revision string) (*Source, error) {
	shallow, err := git(folder, "rev-parse", "--is-shallow-repository").Output()
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("git is not installed")
	} else if err != nil {
		return nil, describe(err)
	}
	commit, err := git(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}").Output()
	if err != nil && bytes.HasPrefix(shallow, []byte("true")) {
		return nil, errors.New("this shallow clone lacks that revision; fetch it, or clone with the whole history")
	} else if err != nil {
		return nil, errors.New("the repository has no such revision")
	}
	listed, err := git(folder, "ls-tree", "-r", "-t", "-z", string(bytes.TrimSpace(commit))).Output()
	if err != nil {
		return nil, describe(err)
	}
	s := &Source{root: folder, blobs: map[string]string{}, listings: map[string][]files.Entry{folder: {}}}
	for line := range strings.SplitSeq(string(listed), "\x00") {
		details, name, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(details); len(fields) == 3 && fs.ValidPath(name) {
			s.add(path.Join(folder, name), fields[0], fields[2])
		}
	}
	for _, entries := range s.listings {
		slices.SortFunc(entries, func(a, b files.Entry) int { return strings.Compare(a.Name, b.Name) })
	}
	return s, nil
}

func describe(err error) error {
	if exit, found := errors.AsType[*exec.ExitError](err); found && len(exit.Stderr) > 0 {
		line, _, _ := strings.Cut(string(exit.Stderr), "\n")
		return fmt.Errorf("git says %s", syntax.Quote(line))
	}
	return err
}

// add leaves out links and submodules.
func (s *Source) add(name, mode, id string) {
	entry := files.Entry{Name: path.Base(name), IsFolder: mode == "040000", IsRegular: strings.HasPrefix(mode, "100")}
	if entry.IsRegular {
		s.blobs[name] = id
	}
	if entry.IsRegular || entry.IsFolder {
		s.listings[path.Dir(name)] = append(s.listings[path.Dir(name)], entry)
	}
}

// Had reports whether a file had just this text, without reading it.
func (s *Source) Had(name, text string) bool {
	id, hash := s.blobs[name], sha1.New()
	if len(id) == 2*sha256.Size {
		hash = sha256.New()
	}
	_, _ = fmt.Fprintf(hash, "blob %d\x00%s", len(text), text)
	return id == hex.EncodeToString(hash.Sum(nil))
}

// List returns a folder's entries, sorted by name.
func (s *Source) List(folder string) ([]files.Entry, error) {
	if entries, found := s.listings[folder]; found {
		return entries, nil
	}
	return nil, fs.ErrNotExist
}

// Resolve returns the path itself, if there is anything at it.
func (s *Source) Resolve(name string) (string, error) {
	if s.blobs[name] == "" && s.listings[name] == nil {
		return "", fs.ErrNotExist
	}
	return name, nil
}

// Read returns a file's text.
func (s *Source) Read(name string) (string, error) {
	if s.blobs[name] == "" {
		return "", fs.ErrNotExist
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.reader == nil {
		started, err := startReader(s.root)
		if err != nil {
			return "", err
		}
		s.reader = started
		runtime.AddCleanup(s, (*blobReader).stop, started)
	}
	raw, err := s.reader.read(s.blobs[name])
	if err != nil {
		// It may have stopped in the middle of an answer.
		s.reader.stop()
		s.reader = nil
	}
	text, _ := files.Decode(raw)
	return text, err
}

// blobReader is a running git cat-file.
type blobReader struct {
	requests io.Writer
	answers  *bufio.Reader
	stopOnce func()
}

func startReader(folder string) (*blobReader, error) {
	command := git(folder, "cat-file", "--batch")
	requests, inErr := command.StdinPipe()
	answers, outErr := command.StdoutPipe()
	if err := errors.Join(inErr, outErr, command.Start()); err != nil {
		return nil, err
	}
	return &blobReader{requests, bufio.NewReader(answers), sync.OnceFunc(func() {
		_, _ = command.Process.Kill(), command.Wait()
	})}, nil
}

func (r *blobReader) stop() { r.stopOnce() }

func (r *blobReader) read(id string) (string, error) {
	if _, err := io.WriteString(r.requests, id+"\n"); err != nil {
		return "", err
	}
	var kind string
	var size int
	header, _ := r.answers.ReadString('\n')
	if _, err := fmt.Sscan(header, &id, &kind, &size); err != nil {
		return "", errors.New("the clone lacks this file's former text")
	}
	if size > syntax.MaxFileSize {
		return "", errors.New("its former text is too large")
	}
	content := make([]byte, size+len("\n"))
	_, err := io.ReadFull(r.answers, content)
	return string(content[:size]), err
}
