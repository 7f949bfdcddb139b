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

// Inputs are the files of one lint run.
type Inputs struct {
	disk  *Disk
	files []input
	// fixtures are the files that are passed over until something turns out to deploy them.
	fixtures []input
	// given are the paths of the command line, resolved.
	given []string
	// partialRoots are the roots of which only a part was given.
	partialRoots []string
	// names holds the name of each file, by path.
	names            map[string]string
	unread           []rules.Unread
	failures         []error
	workingDirectory string
}

type input struct {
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

// Open returns the workspace and the inputs of a command line. The failures are those of New,
// which loads the schemas while folders are walked and pipes are read.
func Open(paths []string, stdin Stdin, options Options) (w *Workspace, inputs *Inputs, failures []error) {
	disk := NewDisk()
	var loading sync.WaitGroup
	loading.Go(func() { w, failures = New(disk, options) })
	inputs = findInputs(disk, paths, stdin)
	loading.Wait()
	return w, inputs, failures
}

// findInputs expands paths, and adds their roots to disk. Those that cannot be read become failures of the run.
func findInputs(disk *Disk, paths []string, stdin Stdin) *Inputs {
	in := &Inputs{disk: disk}
	var err error
	if in.workingDirectory, err = Resolve("."); err != nil {
		in.failures = append(in.failures, describe("the working directory", err))
	}
	resolved, roots := make([]string, len(paths)), []string{}
	rootOfFolder := map[string]string{}
	for i, given := range paths {
		if resolved[i], err = in.resolve(given, stdin); err != nil {
			in.failures = append(in.failures, describe(given, err))
		} else if folder := path.Dir(resolved[i]); !within(rootOfFolder[folder], resolved[i]) || rootOfFolder[folder] == "" {
			rootOfFolder[folder] = rootOf(resolved[i], in.workingDirectory)
			roots = append(roots, rootOfFolder[folder])
		}
	}
	disk.include(roots...)
	in.given = resolved
	slices.Sort(roots)
	in.partialRoots = slices.DeleteFunc(slices.Compact(roots), func(root string) bool { return slices.Contains(resolved, root) })

	places := map[string]int{}
	for i, given := range paths {
		if resolved[i] == "" {
			continue
		}
		expanded := in.expand(given, resolved[i], stdin)
		if len(paths) == 1 {
			in.files = expanded
			break
		}
		for _, found := range expanded {
			if place, seen := places[found.path]; seen {
				in.files[place].named = in.files[place].named || found.named
				in.files[place].fixtures = min(in.files[place].fixtures, found.fixtures)
				continue
			}
			places[found.path] = len(in.files)
			in.files = append(in.files, found)
		}
	}
	in.names = make(map[string]string, len(in.files))
	for _, file := range in.files {
		in.names[file.path] = file.name
	}
	in.setFixturesAside()
	return in
}

// others lists the files of the roots. Outside a repository a root may be a whole home folder, hence the bound.
func (in *Inputs) others() (paths []string) {
	const maxFolders = 20_000
	for _, root := range in.partialRoots {
		found, _, _ := in.disk.walk(root, maxFolders)
		paths = append(paths, slices.DeleteFunc(found, func(file string) bool { return in.disk.fixtureFolderOf(file, root) != "" })...)
	}
	return paths
}

func (in *Inputs) resolve(given string, stdin Stdin) (string, error) {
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
	return path.Join(in.workingDirectory, filepath.ToSlash(given)), nil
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

func (in *Inputs) expand(given, resolved string, stdin Stdin) []input {
	if given == "-" {
		return in.pipe(stdin.name(), resolved, stdin.From)
	}
	info, err := os.Stat(given)
	if err == nil && isProcessPipe(given, info) {
		if pipe, err := os.Open(given); err == nil {
			// It stays open, since a text that is too large is passed on from it.
			return in.pipe(given, resolved, pipe)
		}
	}
	shown := filepath.ToSlash(filepath.Clean(given))
	if err != nil || !info.IsDir() {
		return []input{{path: resolved, name: shown, named: true}}
	}
	paths, unread, failures := in.disk.Walk(resolved)
	in.unread = append(in.unread, unread...)
	in.failures = append(in.failures, failures...)
	found, prefix := make([]input, len(paths)), strings.TrimSuffix(shown, "/")+"/"
	if shown == "." {
		prefix = ""
	}
	for i, file := range paths {
		if found[i].path = file; within(resolved, file) {
			found[i].name = prefix + strings.TrimPrefix(file[len(resolved):], "/")
			found[i].fixtures = in.disk.fixtureFolderOf(file, resolved)
		} else {
			found[i].name = in.nameOf(file)
		}
	}
	return found
}

func (in *Inputs) pipe(name, resolved string, from io.Reader) []input {
	raw, err := readLimited(from, 0)
	if err != nil {
		in.failures = append(in.failures, describe(name, err))
		return nil
	}
	text, _ := files.Decode(raw)
	in.disk.SetOverlay(resolved, text)
	piped := input{path: resolved, name: name, named: true, piped: true, raw: raw}
	if len(raw) > syntax.MaxFileSize {
		piped.rest = from
	}
	return []input{piped}
}

// nameOf returns a path as the user would write it.
func (in *Inputs) nameOf(path string) string {
	if name, given := in.names[path]; given {
		return name
	}
	if relative, err := filepath.Rel(in.workingDirectory, path); err == nil {
		return filepath.ToSlash(relative)
	}
	return path
}

// Piped returns the texts that came through pipes, with any fixes, encoded as they came.
func (in *Inputs) Piped() (texts []io.Reader) {
	for _, file := range in.files {
		if !file.piped {
			continue
		}
		original, form := files.Decode(file.raw)
		switch text, _ := in.disk.Overlay(file.path); {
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
func (in *Inputs) SkipForeign() {
	in.files = slices.DeleteFunc(in.files, func(file input) bool { return !file.piped && !engine.IsCandidate(file.name) })
	for i := range in.files {
		in.files[i].named = false
	}
}

// Root returns the repository that the working directory lies in, or else that directory.
func (in *Inputs) Root() string { return rootOf(in.workingDirectory, in.workingDirectory) }
