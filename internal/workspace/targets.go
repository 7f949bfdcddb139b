package workspace

import (
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// Targets are the files of one lint run.
type Targets struct {
	disk  *Disk
	files []target
	// fixtures are the files that are passed over until something turns out to deploy them.
	fixtures         []target
	unread           []rules.Unread
	failures         []error
	workingDirectory string
}

type target struct {
	path string
	// name is the path as the user would write it.
	name  string
	named bool
	// fixtures is the folder of test data or vendored code that a walk found the file in, or "".
	fixtures string
	// piped means that the text is an overlay with no file to write to.
	piped bool
	// raw is what was read from a pipe, and rest what lies beyond the size limit.
	raw  string
	rest io.Reader
}

// Stdin is the text that the path "-" stands for.
type Stdin struct {
	From io.Reader
	// Name is the file that the text pretends to be, or "".
	Name string
}

// Open returns the workspace and the targets of a command line. The failures are those of New,
// which loads the schemas while folders are walked and pipes are read.
func Open(paths []string, stdin Stdin, options Options) (w *Workspace, targets *Targets, failures []error) {
	disk := NewDisk()
	var loading sync.WaitGroup
	loading.Go(func() { w, failures = New(disk, options) })
	targets = findTargets(disk, paths, stdin)
	loading.Wait()
	return w, targets, failures
}

// findTargets expands paths, and adds their roots to disk. Those that cannot be read become failures of the run.
func findTargets(disk *Disk, paths []string, stdin Stdin) *Targets {
	t := &Targets{disk: disk}
	var err error
	if t.workingDirectory, err = Resolve("."); err != nil {
		t.failures = append(t.failures, describe("the working directory", err))
	}
	resolved, roots := make([]string, len(paths)), []string{}
	rootOfFolder := map[string]string{}
	for i, given := range paths {
		if resolved[i], err = t.resolve(given, stdin); err != nil {
			t.failures = append(t.failures, describe(given, err))
		} else if folder := path.Dir(resolved[i]); !within(rootOfFolder[folder], resolved[i]) || rootOfFolder[folder] == "" {
			rootOfFolder[folder] = rootOf(resolved[i], t.workingDirectory)
			roots = append(roots, rootOfFolder[folder])
		}
	}
	disk.include(roots...)

	places := map[string]int{}
	for i, given := range paths {
		if resolved[i] == "" {
			continue
		}
		expanded := t.expand(given, resolved[i], stdin)
		if len(paths) == 1 {
			t.files = expanded
			break
		}
		for _, found := range expanded {
			if place, seen := places[found.path]; seen {
				t.files[place].named = t.files[place].named || found.named
				t.files[place].fixtures = min(t.files[place].fixtures, found.fixtures)
				continue
			}
			places[found.path] = len(t.files)
			t.files = append(t.files, found)
		}
	}
	t.setFixturesAside()
	return t
}

func (t *Targets) resolve(given string, stdin Stdin) (string, error) {
	if given == "-" {
		given = stdin.name()
	} else if info, err := os.Stat(given); err != nil {
		return "", err
	} else if !isProcessPipe(given, info) {
		return Resolve(given)
	}
	if resolved, err := Resolve(given); err == nil {
		return resolved, nil
	}
	if filepath.IsAbs(given) {
		return filepath.ToSlash(filepath.Clean(given)), nil
	}
	return path.Join(t.workingDirectory, filepath.ToSlash(given)), nil
}

func (s Stdin) name() string {
	if s.Name == "" {
		return "<stdin>"
	}
	return s.Name
}

// isProcessPipe reports whether a path is the shell's "<(command)". Any other pipe may never end.
func isProcessPipe(given string, info os.FileInfo) bool {
	return info.Mode()&os.ModeNamedPipe != 0 && (strings.HasPrefix(given, "/dev/") || strings.HasPrefix(given, "/proc/self/"))
}

func (t *Targets) expand(given, resolved string, stdin Stdin) []target {
	if given == "-" {
		return t.pipe(stdin.name(), resolved, stdin.From)
	}
	info, err := os.Stat(given)
	if err == nil && isProcessPipe(given, info) {
		if pipe, err := os.Open(given); err == nil {
			// It stays open, since a text that is too large is passed on from it.
			return t.pipe(given, resolved, pipe)
		}
	}
	shown := filepath.ToSlash(filepath.Clean(given))
	if err != nil || !info.IsDir() {
		return []target{{path: resolved, name: shown, named: true}}
	}
	paths, unread, failures := t.disk.Walk(resolved)
	t.unread = append(t.unread, unread...)
	t.failures = append(t.failures, failures...)
	found, prefix := make([]target, len(paths)), strings.TrimSuffix(shown, "/")+"/"
	if shown == "." {
		prefix = ""
	}
	for i, file := range paths {
		if found[i].path = file; within(resolved, file) {
			found[i].name = prefix + strings.TrimPrefix(file[len(resolved):], "/")
			found[i].fixtures = t.fixtureFolderOf(file, resolved)
		} else {
			found[i].name = t.nameOf(file)
		}
	}
	return found
}

func (t *Targets) pipe(name, resolved string, from io.Reader) []target {
	raw, err := readLimited(from, 0)
	if err != nil {
		t.failures = append(t.failures, describe(name, err))
		return nil
	}
	text, _ := files.Decode(raw)
	t.disk.SetOverlay(resolved, text)
	piped := target{path: resolved, name: name, named: true, piped: true, raw: raw}
	if len(raw) > syntax.MaxFileSize {
		piped.rest = from
	}
	return []target{piped}
}

// nameOf names a file that was reached from another.
func (t *Targets) nameOf(path string) string {
	// A file that a program imports may be a target with no report of its own.
	for _, file := range t.files {
		if file.path == path {
			return file.name
		}
	}
	if relative, err := filepath.Rel(t.workingDirectory, path); err == nil {
		return filepath.ToSlash(relative)
	}
	return path
}

// Piped returns the texts that came through pipes, with any fixes, encoded as they came.
func (t *Targets) Piped() (texts []io.Reader) {
	for _, file := range t.files {
		if !file.piped {
			continue
		}
		original, form := files.Decode(file.raw)
		switch text, _ := t.disk.Overlay(file.path); {
		case file.rest != nil:
			texts = append(texts, io.MultiReader(strings.NewReader(file.raw), file.rest))
		case text == original:
			texts = append(texts, strings.NewReader(file.raw))
		default:
			texts = append(texts, strings.NewReader(form.Encode(text)))
		}
	}
	return texts
}

// SkipForeign treats named files as if a walk had found them, so those of other tools get no findings.
func (t *Targets) SkipForeign() {
	t.files = slices.DeleteFunc(t.files, func(file target) bool { return !file.piped && !engine.IsCandidate(file.name) })
	for i := range t.files {
		t.files[i].named = false
	}
}

// Root returns the repository that the working directory lies in, or else that directory.
func (t *Targets) Root() string { return rootOf(t.workingDirectory, t.workingDirectory) }
