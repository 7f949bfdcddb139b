package chartrepo

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"pulumi-k8s-lsp/internal/download"
	"pulumi-k8s-lsp/internal/rules"
)

func archive(version string) string { return "\x1f\x8b" + version }
func digest(text string) string     { return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(text))) }

func manifest(version string) string {
	return fmt.Sprintf(`{"layers": [{"mediaType": "application/vnd.cncf.helm.chart.content.v1.tar+gzip", "digest": %q, "size": %d}]}`,
		digest(archive(version)), len(archive(version)))
}

var versions = []string{"1.0.0", "1.2.0", "1.10.0+build", "2.0.0", "3.0.0-rc.1"}

// server is a repository at /charts and a registry at /v2. A request goes to intercept first, which reports whether it has answered.
type server struct {
	*httptest.Server
	requests atomic.Int64
}

func serve(t *testing.T, intercept func(http.ResponseWriter, *http.Request) bool) *server {
	t.Setenv("HELM_CONFIG_HOME", t.TempDir())
	texts := map[string]string{"/charts/index.yaml": "entries:\n  web:\n"}
	var tags []string
	for _, version := range versions {
		tag := strings.ReplaceAll(version, "+", "_")
		tags = append(tags, `"`+tag+`"`)
		texts["/charts/index.yaml"] += fmt.Sprintf("    - {version: %s, urls: [web-%[1]s.tgz], digest: %s}\n", version, digest(archive(version))[7:])
		texts["/charts/web-"+version+".tgz"], texts["/v2/web/blobs/"+digest(archive(version))] = archive(version), archive(version)
		texts["/v2/web/manifests/"+tag], texts["/v2/web/manifests/"+digest(manifest(version))] = manifest(version), manifest(version)
	}
	texts["/v2/web/tags/list"] = `{"tags": [` + strings.Join(tags, ",") + `]}`
	s := &server{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.requests.Add(1)
		if intercept != nil && intercept(w, r) {
			return
		}
		text, found := texts[r.URL.Path]
		if !found {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/vnd.oci.image.manifest.v1+json")
		w.Header().Set("Docker-Content-Digest", digest(text))
		_, _ = w.Write([]byte(text))
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *server) repositories() []string {
	return []string{s.URL + "/charts", strings.Replace(s.URL, "http", "oci", 1)}
}

func TestVersions(t *testing.T) {
	for _, repository := range serve(t, nil).repositories() {
		for wanted, want := range map[string]string{"": "2.0.0", "1.2.0": "1.2.0", "1.x": "1.10.0+build", "~1.2": "1.2.0", ">=3.0.0-0": "3.0.0-rc.1", "1.10.0+build": "1.10.0+build"} {
			if got, err := New("", nil).Fetch(rules.RemoteChart{Name: "web", Repository: repository, Version: wanted}); got != archive(want) {
				t.Errorf("%s at %q: got %q, %v; want %s", repository, wanted, got, err, want)
			}
		}
		if _, err := New("", nil).Fetch(rules.RemoteChart{Name: "web", Repository: repository, Version: "4.x"}); err == nil || !strings.Contains(err.Error(), "no version") {
			t.Errorf("%s: got %v", repository, err)
		}
	}
}

func TestAddresses(t *testing.T) {
	s := serve(t, nil)
	writeSettings(t, "repositories.yaml", "repositories: [{name: team, url: "+s.URL+"/charts}]")
	registry := s.repositories()[1]
	for _, chart := range []rules.RemoteChart{
		{Name: "team/web", Version: "1.0.0"}, {Name: s.URL + "/charts/web-1.0.0.tgz"},
		{Name: registry + "/web:1.0.0"}, {Name: registry + "/web", Version: digest(manifest("1.0.0"))},
	} {
		if got, err := New("", nil).Fetch(chart); got != archive("1.0.0") {
			t.Errorf("%v: got %q, %v", chart, got, err)
		}
	}
	for _, chart := range []rules.RemoteChart{{Name: "./web"}, {Name: "web", Repository: "s3://charts"}, {Name: "file:///web.tgz"}} {
		if _, err := New("", nil).Fetch(chart); err == nil {
			t.Errorf("%v was fetched", chart)
		}
	}
}

func TestACopyServesLaterRuns(t *testing.T) {
	s, folder := serve(t, nil), t.TempDir()
	var before int64
	for range 2 {
		before = s.requests.Load()
		for _, repository := range s.repositories() {
			if _, err := New(folder, nil).Fetch(rules.RemoteChart{Name: "web", Repository: repository}); err != nil {
				t.Fatal(err)
			}
		}
	}
	if asked := s.requests.Load() - before; asked > 0 {
		t.Errorf("the second run made %d requests", asked)
	}
}

func TestServersThatRefuseStallOrLie(t *testing.T) {
	isArchive := func(r *http.Request) bool {
		return strings.HasSuffix(r.URL.Path, ".tgz") || strings.Contains(r.URL.Path, "blobs")
	}
	for want, intercept := range map[string]func(http.ResponseWriter, *http.Request) bool{
		"403":       func(w http.ResponseWriter, _ *http.Request) bool { w.WriteHeader(http.StatusForbidden); return true },
		"no answer": func(_ http.ResponseWriter, r *http.Request) bool { <-r.Context().Done(); return true },
		"digest": func(w http.ResponseWriter, r *http.Request) bool {
			if isArchive(r) {
				_, _ = w.Write([]byte(archive("6.6.6")))
			}
			return isArchive(r)
		},
		"redirects": func(w http.ResponseWriter, r *http.Request) bool {
			http.Redirect(w, r, r.URL.Path, http.StatusFound)
			return true
		},
	} {
		for _, repository := range serve(t, intercept).repositories() {
			client := New(t.TempDir(), nil)
			if want == "no answer" {
				client.indexes.Timeout, client.archives.Timeout = time.Millisecond, time.Millisecond
			}
			if _, err := client.Fetch(rules.RemoteChart{Name: "web", Repository: repository}); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %q", repository, err, want)
			}
		}
	}
}

func writeSettings(t *testing.T, name, text string) {
	file := filepath.Join(os.Getenv("HELM_CONFIG_HOME"), name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func TestALoginGoesOnlyToItsOwnHost(t *testing.T) {
	mirror := serve(t, func(_ http.ResponseWriter, r *http.Request) bool {
		if r.Header.Get("Authorization") != "" {
			t.Errorf("the mirror got a login for %s", r.URL)
		}
		return false
	})
	private := serve(t, func(w http.ResponseWriter, r *http.Request) bool {
		switch _, password, _ := r.BasicAuth(); {
		case password != "secret":
			w.Header().Set("Www-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
		case strings.HasSuffix(r.URL.Path, ".tgz") || strings.Contains(r.URL.Path, "blobs"):
			http.Redirect(w, r, mirror.URL+r.URL.Path, http.StatusFound)
		default:
			return false
		}
		return true
	})
	writeSettings(t, "repositories.yaml", "repositories: [{url: "+private.URL+"/charts/, username: me, password: secret}]")
	writeSettings(t, "registry/config.json", `{"auths": {"`+private.Listener.Addr().String()+`": {"auth": "bWU6c2VjcmV0"}}}`)
	for _, repository := range append(private.repositories(), mirror.repositories()...) {
		if _, err := New("", nil).Fetch(rules.RemoteChart{Name: "web", Repository: repository}); err != nil {
			t.Errorf("%s: %v", repository, err)
		}
	}
}

func TestAnEditorDoesNotWait(t *testing.T) {
	release, done := make(chan struct{}), make(chan struct{}, 2)
	s := serve(t, func(http.ResponseWriter, *http.Request) bool { <-release; return false })
	client, chart := New("", func() { done <- struct{}{} }), rules.RemoteChart{Name: "web", Repository: s.URL + "/charts"}
	_, err := client.Fetch(chart)
	if close(release); !errors.Is(err, download.ErrPending) {
		t.Fatal(err)
	}
	for ; errors.Is(err, download.ErrPending); _, err = client.Fetch(chart) {
		<-done
	}
	if err != nil {
		t.Fatal(err)
	}
}
