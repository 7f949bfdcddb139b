package pulled_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pulumi-k8s-lsp/internal/pulled"
)

func TestWriteFollowsNoLinkToAnIndex(t *testing.T) {
	elsewhere, folder := filepath.Join(t.TempDir(), "pulled"), t.TempDir()
	contents := &pulled.Contents{KubernetesVersion: "v1.34.3"}
	for range 2 {
		if err := contents.Write(elsewhere); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink(filepath.Join(elsewhere, pulled.IndexName), filepath.Join(folder, pulled.IndexName)); err != nil {
		t.Skip("this system has no links:", err)
	}
	if err := contents.Write(folder); err == nil || !strings.Contains(err.Error(), "which a pull did not put there") {
		t.Errorf("writing over the link gives %v", err)
	}
}
