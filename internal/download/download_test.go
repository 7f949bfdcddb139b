package download_test

import (
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"pulumi-k8s-lsp/internal/download"
)

// serve starts a server on loopback, and returns a way to make its URLs and the count of its requests.
func serve(t *testing.T, handle http.HandlerFunc) (at func(path string) *url.URL, requests *atomic.Int32) {
	requests = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		handle(w, r)
	}))
	t.Cleanup(server.Close)
	return func(path string) *url.URL {
		address, err := url.Parse(server.URL + path)
		if err != nil {
			t.Fatal(err)
		}
		return address
	}, requests
}

func client(folder string) *download.Client {
	return &download.Client{Folder: folder, Timeout: time.Minute, MaxSize: 100}
}

func TestCopiesOnDiskSpareAndOutliveTheServer(t *testing.T) {
	var broken atomic.Bool
	at, requests := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		if broken.Load() {
			w.WriteHeader(http.StatusBadGateway)
		}
		_, _ = io.WriteString(w, "text")
	})
	folder := t.TempDir()
	expect := func(wantRequests int32) {
		t.Helper()
		if text, err := client(folder).Get(at("/a")); text != "text" || err != nil || requests.Load() != wantRequests {
			t.Fatalf("got %q, %v after %d requests; want %d", text, err, requests.Load(), wantRequests)
		}
	}
	expect(1)
	expect(1)
	copies, _ := filepath.Glob(filepath.Join(folder, "*"))
	if len(copies) != 1 || os.Chtimes(copies[0], time.Time{}, time.Now().Add(-48*time.Hour)) != nil {
		t.Fatalf("the folder holds %v", copies)
	}
	broken.Store(true)
	expect(2)
}

func TestFailuresNameTheirCause(t *testing.T) {
	at, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/large":
			_, _ = io.WriteString(w, strings.Repeat("x", 101))
		case "/loop":
			http.Redirect(w, r, "/loop?token=hunter2", http.StatusFound)
		case "/denied":
			w.WriteHeader(http.StatusForbidden)
		case "/login":
			_, _ = io.WriteString(w, "<html>")
		default:
			http.NotFound(w, r)
		}
	})
	c := client(t.TempDir())
	c.Accept = func(string) error { return errors.New("not a schema") }
	for path, want := range map[string]string{"/large": "limit of 100 bytes", "/loop": "redirects", "/denied": "403", "/login": "not a schema"} {
		if _, err := c.Get(at(path + "?token=hunter2")); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q and no token", path, err, want)
		}
	}
	if _, err := c.Get(at("/none")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v for a missing page", err)
	}
	if kept, _ := os.ReadDir(c.Folder); len(kept) > 0 {
		t.Errorf("failures were kept: %v", kept)
	}
}

func TestASilentHostIsWaitedForOnce(t *testing.T) {
	at, requests := serve(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	c := client("")
	c.Timeout = 50 * time.Millisecond
	for _, path := range []string{"/a", "/b", "/c"} {
		if _, err := c.Get(at(path)); err == nil || !strings.Contains(err.Error(), "no answer within 50ms") {
			t.Errorf("%s: got %v", path, err)
		}
	}
	if requests.Load() > 1 {
		t.Errorf("the server was asked %d times", requests.Load())
	}
}

func TestInTheBackgroundGetDoesNotWait(t *testing.T) {
	release, done := make(chan struct{}), make(chan struct{})
	at, _ := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		<-release
		_, _ = io.WriteString(w, "text")
	})
	c := client("")
	c.Done = func() { close(done) }
	if _, err := c.Get(at("/a")); !errors.Is(err, download.ErrPending) {
		t.Errorf("got %v while the server is silent", err)
	}
	close(release)
	<-done
	if text, err := c.Get(at("/a")); text != "text" {
		t.Errorf("got %q, %v once done", text, err)
	}
}
