// Package download fetches documents over HTTP, within limits of time and
// size, and keeps them on disk. Only a caller that the user has put online may use it.
//
// It knows nothing of schemas or charts.
package download

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"time"

	"pulumi-k8s-lsp/internal/atomicfile"
)

// The default limits.
const (
	DefaultTimeout = 10 * time.Second
	DefaultMaxSize = 16 << 20
	// freshFor is how long a copy on disk is used without asking. An older one serves when the server fails.
	freshFor = 24 * time.Hour
	// retryAfter is how long a failure stands, which matters only to an editor.
	retryAfter   = 5 * time.Minute
	maxRedirects = 5
)

// ErrPending is the answer while a download runs in the background.
var ErrPending = errors.New("still downloading")

// Client downloads each URL once. It is safe for concurrent use. Set its fields before the first Get.
type Client struct {
	// Folder holds the copies; "" keeps none.
	Folder  string
	Timeout time.Duration
	MaxSize int64
	// Accept, if set, refuses a body that must not be kept, such as a proxy's login page.
	Accept func(body string) error
	// Done, if set, makes Get return ErrPending rather than wait, and is called when the download ends.
	Done func()

	mu        sync.Mutex // guards the maps
	transfers map[string]*transfer
	// silent holds when each host last timed out, so that a run waits for it only once.
	silent map[string]time.Time
}

type transfer struct {
	finished chan struct{}
	text     string
	err      error
	ended    time.Time
}

// Item is something to download.
type Item struct {
	Address *url.URL
	// Variant tells apart the items of one address.
	Variant string
	// IsImmutable means that a copy never needs asking for again.
	IsImmutable bool
	Transfer    func(context.Context) (string, error)
}

func (i Item) key() string { return i.Address.String() + i.Variant }

// Get returns the text at an HTTP or HTTPS URL. The error wraps fs.ErrNotExist if the server says that there is none.
func (c *Client) Get(address *url.URL) (string, error) {
	return c.Load(Item{Address: address, Transfer: func(ctx context.Context) (string, error) { return c.Request(ctx, address, nil) }})
}

// Load is Get for an item that takes more than a plain request.
func (c *Client) Load(item Item) (string, error) {
	t := c.start(item)
	if c.Done != nil && !t.isFinished() {
		return "", ErrPending
	}
	<-t.finished
	return t.text, t.err
}

func (t *transfer) isFinished() bool {
	select {
	case <-t.finished:
		return true
	default:
		return false
	}
}

func (c *Client) start(item Item) *transfer {
	c.mu.Lock()
	defer c.mu.Unlock()
	key, address := item.key(), item.Address
	if t := c.transfers[key]; t != nil && (!t.isFinished() || t.err == nil || time.Since(t.ended) < retryAfter) {
		return t
	}
	if c.transfers == nil {
		c.transfers, c.silent = map[string]*transfer{}, map[string]time.Time{}
	}
	t := &transfer{finished: make(chan struct{})}
	c.transfers[key] = t
	go func() {
		if t.text, t.err = c.load(item); t.err != nil {
			// A password or a token in the query must not reach a log.
			shown := url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path}
			t.err = fmt.Errorf("cannot download %s: %w", &shown, t.err)
		}
		t.ended = time.Now()
		close(t.finished)
		if c.Done != nil {
			c.Done()
		}
	}()
	return t
}

func (c *Client) load(item Item) (string, error) {
	if c.Folder == "" {
		return c.fetch(item)
	}
	digest := sha256.Sum256([]byte(item.key()))
	path := filepath.Join(c.Folder, hex.EncodeToString(digest[:]))
	kept, readErr := os.ReadFile(path)
	if readErr == nil && c.Accept != nil {
		readErr = c.Accept(string(kept))
	}
	if info, err := os.Stat(path); readErr == nil && err == nil && (item.IsImmutable || time.Since(info.ModTime()) < freshFor) {
		return string(kept), nil
	}
	text, err := c.fetch(item)
	switch {
	case err == nil:
		keep(path, text)
	case readErr == nil && !errors.Is(err, fs.ErrNotExist):
		return string(kept), nil
	}
	return text, err
}

// keep writes a copy. Without one the next run is merely slower, so failure is not reported.
func keep(path, text string) {
	if os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		_ = atomicfile.Write(path, text, nil)
	}
}

func (c *Client) fetch(item Item) (string, error) {
	timedOut := fmt.Errorf("no answer within %s", c.Timeout)
	c.mu.Lock()
	last, known := c.silent[item.Address.Host]
	c.mu.Unlock()
	if known && time.Since(last) < retryAfter {
		return "", timedOut
	}
	ctx, cancel := context.WithTimeout(context.Background(), c.Timeout)
	defer cancel()
	text, err := item.Transfer(ctx)
	if err != nil && ctx.Err() != nil {
		c.mu.Lock()
		c.silent[item.Address.Host] = time.Now()
		c.mu.Unlock()
		return "", timedOut
	}
	if err == nil && c.Accept != nil {
		err = c.Accept(text)
	}
	return text, err
}

// Request returns the body at an address. The login, which may be nil, goes to that address's host alone.
func (c *Client) Request(ctx context.Context, address *url.URL, login *url.Userinfo) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return "", errors.Unwrap(err)
	}
	if password, _ := login.Password(); login != nil {
		request.SetBasicAuth(login.Username(), password)
	}
	response, err := NewHTTPClient().Do(request)
	if err != nil {
		// The wrapper repeats the whole URL.
		return "", errors.Unwrap(err)
	}
	defer func() { _ = response.Body.Close() }()
	switch response.StatusCode {
	case http.StatusOK:
	case http.StatusNotFound, http.StatusGone:
		return "", fs.ErrNotExist
	default:
		return "", fmt.Errorf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, c.MaxSize+1))
	if int64(len(body)) > c.MaxSize {
		return "", fmt.Errorf("it is larger than the limit of %d bytes", c.MaxSize)
	}
	return string(body), err
}

// NewHTTPClient returns a client that follows only safe redirects.
func NewHTTPClient() *http.Client { return &http.Client{CheckRedirect: checkRedirect} }

func checkRedirect(next *http.Request, before []*http.Request) error {
	if len(before) > maxRedirects {
		return fmt.Errorf("more than %d redirects", maxRedirects)
	}
	if before[len(before)-1].URL.Scheme == "https" && next.URL.Scheme != "https" {
		return errors.New("it redirects from HTTPS to plain HTTP")
	}
	// The library would pass it on to a subdomain, or another port.
	if next.URL.Host != before[0].URL.Host {
		next.Header.Del("Authorization")
	}
	return nil
}
