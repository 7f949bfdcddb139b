package editors

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pulumi-k8s-lsp/internal/testenv"
)

// TestNeovim runs nvim/test/run.lua in a real headless Neovim, on a copy of testdata.
func TestNeovim(t *testing.T) {
	nvim, root := testenv.Program(t, "nvim"), testenv.Root(t)
	binary, folder, home := testenv.Binary(t), t.TempDir(), t.TempDir()
	example, err := os.ReadFile(filepath.Join(root, "examples", "misplaced.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	if err := os.CopyFS(folder, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(folder, "misplaced.yaml"), example, 0o644); err != nil {
		t.Fatal(err)
	}

	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	plugin := filepath.Join(root, "editors", "nvim")
	// Reading the plugin here makes Go's test cache notice a change in it.
	if err := os.CopyFS(filepath.Join(home, "plugin"), os.DirFS(plugin)); err != nil {
		t.Fatal(err)
	}
	run := exec.CommandContext(ctx, nvim, "--clean", "--headless", "-l", filepath.Join(home, "plugin", "test", "run.lua"))
	run.Dir = folder
	run.Env = append(os.Environ(), "PATH="+filepath.Dir(binary)+string(os.PathListSeparator)+os.Getenv("PATH"),
		"XDG_STATE_HOME="+home, "XDG_CACHE_HOME="+home, "XDG_DATA_HOME="+home)
	output, err := run.CombinedOutput()
	if t.Logf("%s", output); err != nil || !strings.Contains(string(output), "all passed") {
		t.Fatalf("Neovim failed: %v", err)
	}
}
