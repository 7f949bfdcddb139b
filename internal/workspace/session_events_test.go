package workspace

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
)

func TestMayMatter(t *testing.T) {
	root := Identify(filepath.ToSlash(t.TempDir()))
	saved := fstest.MapFS{".gitignore": {Data: []byte("dist/\n*.env\n")}, "app/.gitignore": {Data: []byte("*.json\n!keep.json\n")}}
	matters := map[string]bool{
		"a.yaml": true, "app/keep.json": true, "read.env": true, "app/_helpers.tpl": true,
		"app/dist/deep/a.js": false, "app/big.json": false, "other.env": false, "server.log": false,
	}
	for name := range matters {
		saved[name] = &fstest.MapFile{}
	}
	if err := os.CopyFS(root, saved); err != nil {
		t.Fatal(err)
	}
	disk := NewDisk(root)
	disk.Walk(root)
	for _, name := range []string{"read.env", "app/_helpers.tpl"} {
		if _, err := disk.Read(root + "/" + name); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(root+"/new.txt", nil, 0o644); err != nil {
		t.Fatal(err)
	}
	matters["new.txt"], matters["gone.txt"], matters["app"], matters[".gitignore"], matters["app/dist"] = true, true, true, true, false
	for name, want := range matters {
		if got := disk.mayMatter(root + "/" + name); got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
