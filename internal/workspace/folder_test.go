package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestFoldersAreListedAsPackageOSListsThem(t *testing.T) {
	folder := t.TempDir()
	for i := range 500 {
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprint(i, strings.Repeat("é", i%100))), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Mkdir(filepath.Join(folder, "...x"), 0o700); err != nil {
		t.Fatal(err)
	}
	// Windows may not allow links.
	_ = os.Symlink("0", filepath.Join(folder, "link"))
	for _, path := range []string{folder, filepath.Join(folder, "...x"), filepath.Join(folder, "0"), filepath.Join(folder, "absent")} {
		got, err := readFolder(path)
		want, wantErr := readFolderPortably(path)
		if !slices.Equal(got, want) || fmt.Sprint(err) != fmt.Sprint(wantErr) {
			t.Errorf("%s: got %d entries and %v, want %d and %v", path, len(got), err, len(want), wantErr)
		}
	}
}
