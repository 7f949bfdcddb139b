package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestPathsAreResolvedAsPackageFilepathResolvesThem(t *testing.T) {
	top := t.TempDir()
	if err := os.MkdirAll(filepath.Join(top, "a", "b"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(top, "a", "b", "file"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for link, target := range map[string]string{"to-folder": "a/b", "to-file": "a/b/file", "to-nothing": "absent", "loop": "loop"} {
		// Windows may not allow links.
		_ = os.Symlink(target, filepath.Join(top, link))
	}
	for _, name := range []string{
		"a/b", "a/b/file", "a/b/", "a//b", "a/./b", "a/b/..", "a/b/file/x", "absent", "a\x00b",
		"to-folder", "to-folder/file", "to-folder/..", "to-file", "to-nothing", "loop",
	} {
		got, err := Resolve(top + "/" + name)
		want, wantErr := filepath.EvalSymlinks(top + "/" + name)
		if got != filepath.ToSlash(want) || fmt.Sprint(err) != fmt.Sprint(wantErr) {
			t.Errorf("%q: got %q and %v, want %q and %v", name, got, err, want, wantErr)
		}
	}
}
