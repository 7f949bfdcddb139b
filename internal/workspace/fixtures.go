package workspace

import (
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/rules"
)

// Test data is often wrong on purpose, an archive is no longer deployed, and vendored code is not the user's to fix.
// A walk passes over such folders beneath it, unless something deploys them.

// fixtureFolderOf returns the outermost such folder between top and a file, or "".
func (d *Disk) fixtureFolderOf(file, top string) (found string) {
	for folder := files.Folder(file); len(folder) > len(top); folder = files.Folder(folder) {
		if d.fixturesIn(folder) != "" {
			found = folder
		}
	}
	return found
}

// fixturesIn says what such a folder holds. For any other it returns "".
func (d *Disk) fixturesIn(folder string) string {
	switch name := path.Base(folder); {
	case slices.Contains([]string{"testdata", "__snapshot__", "__snapshots__", ".snapshots", "__fixtures__"}, name):
		return "test data"
	case name == ".archive", name == "_archive", strings.HasSuffix(name, ".bak"), strings.HasSuffix(name, ".disabled"):
		return "archived files"
	case name == "vendor":
		entries, _ := d.List(folder)
		if _, isGo := files.Named(entries, "modules.txt"); isGo {
			return "vendored code"
		}
	}
	return ""
}

func (in *Inputs) setFixturesAside() {
	in.files = slices.DeleteFunc(in.files, func(file input) bool {
		if file.fixtures != "" {
			in.fixtures = append(in.fixtures, file)
		}
		return file.fixtures != ""
	})
}

// unreadFixtures lists the folders that hold a file which was passed over.
func (in *Inputs) unreadFixtures(reports []*engine.Report) (unread []rules.Unread) {
	if len(in.fixtures) == 0 {
		return nil
	}
	deployed := map[string]bool{}
	for _, report := range reports {
		deployed[report.Path] = true
	}
	for _, file := range in.fixtures {
		if deployed[file.path] {
			continue
		}
		reason := "it holds " + in.disk.fixturesIn(file.fixtures) + "; name it to check it"
		unread = append(unread, rules.Unread{Path: file.fixtures, Reason: reason})
	}
	return slices.Compact(unread)
}
