package cluster

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// mock returns the options that lead to a server on loopback.
func mock(t *testing.T, serve http.HandlerFunc) Options {
	server := httptest.NewServer(serve)
	t.Cleanup(server.Close)
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	text := fmt.Sprintf("{current-context: mock, clusters: [{name: c, cluster: {server: %q}}], contexts: [{name: mock, context: {cluster: c}}]}", server.URL)
	if err := os.WriteFile(kubeconfig, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Options{Kubeconfig: kubeconfig}
}

func TestAServerThatIsOfNoUseGetsOneClearMessage(t *testing.T) {
	for want, serve := range map[string]http.HandlerFunc{
		"throttling requests": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusTooManyRequests)
		},
		"no answer from the server within": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"does not answer in JSON":          func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html>") },
		"not a Kubernetes API server":      func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "[]") },
		"302 Found":                        func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/login", http.StatusFound) },
	} {
		options := mock(t, serve)
		if strings.HasPrefix(want, "no answer") {
			options.Timeout = 50 * time.Millisecond
		}
		if _, err := Connect(t.Context(), options); err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), `context "mock"`) {
			t.Errorf("got %v, want the context and %q", err, want)
		}
	}
}

func TestThrottledRequestsAreRepeatedAndListsArePaged(t *testing.T) {
	var requests atomic.Int32
	client, err := configure(mock(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Retry-After", "0")
		switch query := r.URL.Query(); {
		case requests.Add(1) == 2 || query.Get("limit") == "":
			w.WriteHeader(http.StatusTooManyRequests)
		case query.Get("continue") == "":
			_, _ = io.WriteString(w, `{"metadata": {"continue": "next"}, "items": [1, 2]}`)
		default:
			_, _ = io.WriteString(w, `{"items": [3]}`)
		}
	}))
	if err != nil {
		t.Fatal(err)
	}
	if all, err := client.list(t.Context(), "/api/v1/nodes", plainJSON); err != nil || fmt.Sprint(all) != "[1 2 3]" || requests.Load() != 3 {
		t.Errorf("got %v and error %v in %d requests", all, err, requests.Load())
	}
}
