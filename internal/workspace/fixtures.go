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
		switch name := path.Base(folder); {
		case isTestData(name), isArchive(name):
			found = folder
		case name == "vendor":
			entries, _ := d.List(folder)
			if _, isGo := files.Named(entries, "modules.txt"); isGo {
				found = folder
			}
		}
	}
	return found
}

func isTestData(name string) bool {
	return slices.Contains([]string{"testdata", "__snapshot__", "__snapshots__", ".snapshots", "__fixtures__"}, name)
}

func isArchive(name string) bool {
	return name == ".archive" || name == "_archive" || strings.HasSuffix(name, ".bak") || strings.HasSuffix(name, ".disabled")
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
		held := "vendored code"
		if name := path.Base(file.fixtures); isTestData(name) {
			held = "test data"
		} else if isArchive(name) {
			held = "archived files"
		}
		unread = append(unread, rules.Unread{Path: file.fixtures, Reason: "it holds " + held + "; name it to check it"})
	}
	return slices.Compact(unread)
}
