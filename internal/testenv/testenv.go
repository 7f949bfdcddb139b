// Package testenv gives tests what a machine with only Go lacks. Without it a test skips with a
// message, or fails if PULUMI_K8S_LSP_TEST_ALL is set, as it is in CI. The shared test data is
// the exception: a clone that has none of it skips the tests that read it.
package testenv

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Lacking skips or fails the test because something that it needs is missing.
func Lacking(t testing.TB, format string, args ...any) {
	t.Helper()
	if os.Getenv("PULUMI_K8S_LSP_TEST_ALL") != "" {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}

// Root returns the folder of the module.
func Root(t testing.TB) string {
	t.Helper()
	folder, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for {
		if _, err := os.Stat(filepath.Join(folder, "internal", "testenv")); err == nil {
			return folder
		}
		if filepath.Dir(folder) == folder {
			t.Fatal("the test does not run inside the module")
		}
		folder = filepath.Dir(folder)
	}
}

// Shared returns a path in the shared test data, which lies beside the module.
func Shared(t testing.TB, path string) string {
	t.Helper()
	shared := filepath.Join(Root(t), "..", "shared")
	if _, err := os.Stat(shared); errors.Is(err, fs.ErrNotExist) {
		t.Skipf("needs ../shared/%s, and there is no ../shared", path)
	}
	full, err := filepath.EvalSymlinks(filepath.Join(shared, path))
	if err != nil {
		Lacking(t, "needs ../shared/%s", path)
	}
	return full
}

// Program returns the path of a program on PATH.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Lacking(t, "needs %s on PATH", name)
	}
	return path
}

// APIServer starts a real API server for the length of the test, and returns its kubeconfig's path.
func APIServer(t testing.TB, version string, flags ...string) string {
	t.Helper()
	for _, name := range []string{"micromamba", "bash", "openssl", "python3", "setsid"} {
		Program(t, name)
	}
	folder := t.TempDir()
	t.Cleanup(func() { StopAPIServer(t, folder) })
	var stderr strings.Builder
	start := exec.Command(launcher(t), append([]string{"start", folder, version}, flags...)...)
	start.Stderr = &stderr
	kubeconfig, err := start.Output()
	if err != nil {
		t.Fatalf("starting API server %s: %v: %s", version, err, &stderr)
	}
	return strings.TrimSpace(string(kubeconfig))
}

// StopAPIServer stops the server whose kubeconfig lies in a folder, if it still runs.
func StopAPIServer(t testing.TB, folder string) {
	t.Helper()
	if output, err := exec.Command(launcher(t), "stop", folder).CombinedOutput(); err != nil {
		t.Errorf("stopping the API server: %v: %s", err, output)
	}
}

func launcher(t testing.TB) string { return filepath.Join(Root(t), ".ci", "apiserver") }

// Binary builds the product as it ships, without cgo, and returns its path.
func Binary(t testing.TB) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "pulumi-k8s-lsp")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", path, "./cmd/pulumi-k8s-lsp")
	build.Dir, build.Env = Root(t), append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("building: %v: %s", err, output)
	}
	return path
}
