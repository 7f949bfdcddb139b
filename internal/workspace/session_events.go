package workspace

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/settings"
)

// sortEvents returns the announced paths that matter, and adds to the errand the work that they call for.
// Unless relist is true, they are all files that the folders had before.
func (s *Session) sortEvents(e *errand, w *Workspace, folders []string) (changed map[string]bool, relist bool) {
	changed = map[string]bool{}
	for _, given := range e.changed {
		file := Identify(given)
		isSchema := holdsSchemas(w, file)
		// A link may have taken the place of a file, so it counts under its own name.
		if info, err := os.Lstat(given); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			file = path.Join(Identify(path.Dir(given)), path.Base(given))
		}
		if _, indexed := s.indexer.saved[file]; indexed || isSchema || !inCache(file, folders) && w.Disk.mayMatter(file) {
			changed[file], relist = true, relist || !indexed
			e.walk = e.walk || s.changesListing(file)
			e.reload, e.settings = e.reload || isSchema, e.settings || settings.IsFile(file)
		} else if w.Disk.dropWrongListing(file) {
			// A kustomization may name a file that git ignores.
			s.outdateOpenFiles(staleContext)
		}
	}
	return changed, relist
}

// mayMatter tells the events that could change a finding from the churn of builds and logs.
func (d *Disk) mayMatter(file string) bool {
	if _, wasRead := d.memos.Load().read.Load(file); wasRead || settings.IsFile(file) || path.Base(file) == ".gitignore" {
		return true
	}
	info, err := os.Stat(file)
	ignores := d.ignoresAbove(file)
	for at, isFolder := file, err == nil && info.IsDir(); ignores != nil; ignores = ignores.above {
		for ; strings.HasPrefix(at, ignores.folder); at, isFolder = path.Dir(at), true {
			if ignores.match(at, isFolder) {
				return false
			}
		}
	}
	_, listed := files.Find(d, path.Dir(file), path.Base(file))
	return err != nil || info.IsDir() || !listed || engine.IsCandidate(file)
}

// inCache reports whether a path lies in a folder that walks pass over.
func inCache(file string, folders []string) bool {
	for _, folder := range folders {
		if within(folder, file) {
			file = file[len(strings.TrimSuffix(folder, "/")):]
		}
	}
	return slices.ContainsFunc(strings.Split(file, "/"), isCache)
}

func holdsSchemas(w *Workspace, file string) bool {
	return slices.ContainsFunc(w.loadedSchemaPaths(), func(given string) bool {
		given = Identify(given)
		return within(given, file) || within(file, given)
	})
}

// changesListing reports whether an event on a path may change which files the
// folders have. If not, it brings the file's record up to date.
func (s *Session) changesListing(file string) bool {
	info, err := os.Lstat(file)
	if err != nil || !info.Mode().IsRegular() || path.Base(file) == ".gitignore" {
		return true
	}
	if _, known := s.indexer.saved[file]; known {
		s.indexer.saved[file] = stampOf(info)
		return false
	}
	return engine.IsCandidate(file)
}

func stampOf(info fs.FileInfo) savedFile { return savedFile{info.ModTime().UnixNano(), info.Size()} }

// addDependents adds the files whose objects may read differently for the changes.
func (s *Session) addDependents(changed map[string]bool, known *engine.Knowledge) {
	programs, governed := false, map[string]bool{}
	for file := range changed {
		programs = programs || engine.File{Path: file}.IsProgram()
		if governsFolder(path.Base(file)) {
			governed[path.Dir(file)] = true
		}
	}
	if !programs && len(governed) == 0 {
		return
	}
	for file := range s.indexer.saved {
		depends := programs && engine.File{Path: file}.IsProgram() && len(known.Index.File(file)) > 0
		for end := len(file); end > 0 && !depends; end = strings.LastIndexByte(file[:end], '/') {
			depends = governed[file[:end]]
		}
		if depends {
			changed[file] = true
		}
	}
}

// governsFolder reports whether a file of this name decides how those beneath its folder are read.
func governsFolder(name string) bool {
	stem, _, _ := strings.Cut(strings.ToLower(name), ".")
	return stem == "kustomization" || stem == "chart" || stem == "pulumi"
}
