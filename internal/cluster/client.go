// Package cluster is the only code that talks to a cluster. It asks what the
// server would add to an object or refuse, and fetches schemas. It never writes.
//
// It reads no file but the kubeconfig, and knows no language, protocol or output format.
package cluster

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"golang.org/x/time/rate"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/json"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

const (
	// DefaultTimeout outlasts a webhook's default of ten seconds, so that a dead one is named.
	DefaultTimeout = 15 * time.Second

	ownName           = "pulumi-k8s-lsp"
	workers           = 8
	requestsPerSecond = 100
	burst             = 200
	pageSize          = 250
	// maxAttempts bounds how often a throttled request is sent, and maxPause each wait in between.
	maxAttempts  = 3
	maxPause     = 2 * time.Second
	maxReplySize = 256 << 20

	plainJSON = "application/json"
	// metadataOnly spares the server most of a node's text.
	metadataOnly = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json"
)

// Options choose a cluster. They come from the user, never from a workspace.
type Options struct {
	// Kubeconfig, Context and Namespace mean what kubectl's flags do; "" is kubectl's default.
	Kubeconfig, Context, Namespace string
	// Timeout bounds each request; 0 is DefaultTimeout.
	Timeout time.Duration
	// Unattended keeps a credential plugin from reading standard input.
	Unattended bool
}

// Client is a connection to one cluster. It is safe for concurrent use.
type Client struct {
	// Version is the server's, such as v1.34.3.
	Version string

	context string
	// defaultNamespace is that of objects which name none; namespaceChosen means that the user named it.
	defaultNamespace string
	namespaceChosen  bool
	server           *url.URL
	http             *http.Client
	limiter          *rate.Limiter
	timeout          time.Duration
}

// Connect reads the kubeconfig, and asks the server for its version.
func Connect(ctx context.Context, options Options) (*Client, error) {
	c, err := configure(options)
	if err != nil {
		return nil, err
	}
	version, err := c.get(ctx, "/version")
	if err != nil {
		return nil, c.blame(err)
	}
	if c.Version = text(version, "gitVersion"); c.Version == "" {
		return nil, c.blame(errors.New("the server is not a Kubernetes API server"))
	}
	return c, nil
}

func configure(options Options) (*Client, error) {
	loader := clientcmd.NewDefaultClientConfigLoadingRules()
	// Migration would copy files in the user's home.
	loader.ExplicitPath, loader.MigrationRules, loader.WarnIfAllMissing = options.Kubeconfig, nil, false
	file, err := loader.Load()
	if err != nil {
		return nil, fmt.Errorf("cannot read the kubeconfig: %w", err)
	}
	c := &Client{
		context: cmp.Or(options.Context, file.CurrentContext), timeout: cmp.Or(options.Timeout, DefaultTimeout),
		limiter: rate.NewLimiter(requestsPerSecond, burst),
	}
	switch {
	case len(file.Contexts) == 0:
		return nil, fmt.Errorf("found no kubeconfig with a context in %s", strings.Join(loader.GetLoadingPrecedence(), ", "))
	case c.context == "":
		return nil, errors.New("the kubeconfig has no current context; name one")
	case file.Contexts[c.context] == nil:
		return nil, fmt.Errorf("the kubeconfig has no context %q", c.context)
	}
	c.namespaceChosen = options.Namespace != ""
	c.defaultNamespace = cmp.Or(options.Namespace, file.Contexts[c.context].Namespace, metav1.NamespaceDefault)
	config, err := clientcmd.NewNonInteractiveClientConfig(*file, c.context, &clientcmd.ConfigOverrides{}, nil).ClientConfig()
	if err == nil {
		err = c.dial(config, options)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use the context %q: %w", c.context, err)
	}
	return c, nil
}

func (c *Client) dial(config *rest.Config, options Options) (err error) {
	config.UserAgent = ownName
	if config.ExecProvider != nil {
		config.ExecProvider.StdinUnavailable = options.Unattended
	}
	if c.server, _, err = rest.DefaultServerUrlFor(config); err != nil {
		return err
	}
	transport, err := rest.TransportFor(config)
	c.http = &http.Client{
		Transport: readOnly{transport},
		// A redirect would carry the credentials and the object elsewhere.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	return err
}

// String names the context, its server and, once known, its version.
func (c *Client) String() string {
	about := c.server.Scheme + "://" + c.server.Host
	if c.Version != "" {
		about += ", Kubernetes " + c.Version
	}
	return fmt.Sprintf("context %q (%s)", c.context, about)
}

func (c *Client) blame(err error) error { return fmt.Errorf("%s: %w", c, err) }

// request is one question. Its path is not escaped.
type request struct {
	method, path        string
	query               url.Values
	accept, contentType string
	body                any
}

// reply is a server's answer, whether yes or no.
type reply struct {
	code     int
	body     any
	warnings []string
	// status says why, if the code is not a success.
	status metav1.Status
	pause  time.Duration
}

func (r *reply) ok() bool { return r.code >= 200 && r.code < 300 }

// Error makes an answer that is no success an error.
func (r *reply) Error() string {
	return cmp.Or(oneLine(r.status.Message), fmt.Sprintf("the server answered %d %s", r.code, http.StatusText(r.code)))
}

// outage is a failure that every other request would meet too.
type outage struct{ error }

// do sends a request. Its error is an outage; any other "no" is in the reply.
func (c *Client) do(ctx context.Context, r request) (*reply, error) {
	for attempt := 1; ; attempt++ {
		answer, err := c.attempt(ctx, r)
		switch {
		case err != nil:
			return nil, outage{err}
		case answer.isDenial():
			// A webhook may choose any code.
			return answer, nil
		case answer.code == http.StatusUnauthorized:
			return nil, outage{errors.New("the server does not accept the credentials, which may have expired; log in again")}
		case answer.code != http.StatusTooManyRequests:
			return answer, nil
		case attempt == maxAttempts:
			return nil, outage{fmt.Errorf("the server is throttling requests, and turned one away %d times; try again later", maxAttempts)}
		}
		select {
		case <-time.After(min(answer.pause, maxPause)):
		case <-ctx.Done():
		}
	}
}

// attempt does not wait for a credential plugin that hangs, which no context can stop.
func (c *Client) attempt(ctx context.Context, r request) (*reply, error) {
	if err := c.limiter.Wait(ctx); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, c.timeout, fmt.Errorf("no answer from the server within %s", c.timeout))
	defer cancel()
	var answer *reply
	done := make(chan error, 1)
	go func() {
		var err error
		answer, err = c.exchange(ctx, r)
		done <- err
	}()
	select {
	case err := <-done:
		if err == nil || ctx.Err() == nil {
			return answer, err
		}
	case <-ctx.Done():
	}
	return nil, context.Cause(ctx)
}

func (c *Client) exchange(ctx context.Context, r request) (*reply, error) {
	address := *c.server
	address.Path, address.RawPath, address.RawQuery = strings.TrimSuffix(address.Path, "/")+r.path, "", r.query.Encode()
	var body []byte
	var err error
	if r.body != nil {
		if body, err = json.Marshal(r.body); err != nil {
			return nil, err
		}
	}
	out, err := http.NewRequestWithContext(ctx, r.method, address.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	out.Header.Set("Accept", cmp.Or(r.accept, plainJSON))
	out.Header.Set("Content-Type", cmp.Or(r.contentType, plainJSON))
	in, err := c.http.Do(out)
	if err == nil {
		defer func() { _ = in.Body.Close() }()
		body, err = io.ReadAll(io.LimitReader(in.Body, maxReplySize))
	}
	if err != nil {
		return nil, unreachable(err)
	}

	answer := &reply{code: in.StatusCode, pause: time.Second}
	if seconds, err := strconv.Atoi(in.Header.Get("Retry-After")); err == nil {
		answer.pause = time.Duration(seconds) * time.Second
	}
	warnings, _ := utilnet.ParseWarningHeaders(in.Header["Warning"])
	for _, warning := range warnings {
		answer.warnings = append(answer.warnings, warning.Text)
	}
	if !answer.ok() {
		// A proxy's error page is no Status, and the code then says all.
		_ = json.Unmarshal(body, &answer.status)
	} else if json.Unmarshal(body, &answer.body) != nil {
		return nil, errors.New("the server does not answer in JSON, as a Kubernetes API server does")
	}
	return answer, nil
}

func unreachable(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	if message := err.Error(); strings.Contains(message, "getting credentials") || strings.Contains(message, "expired certificate") {
		return fmt.Errorf("there are no valid credentials; log in again: %w", err)
	}
	return fmt.Errorf("cannot reach the server: %w", err)
}

// get returns a document. Its error is an outage or a *reply.
func (c *Client) get(ctx context.Context, path string) (any, error) {
	return c.fetch(ctx, request{method: http.MethodGet, path: path})
}

func (c *Client) fetch(ctx context.Context, r request) (any, error) {
	answer, err := c.do(ctx, r)
	if err != nil {
		return nil, err
	}
	if !answer.ok() {
		return nil, answer
	}
	return answer.body, nil
}

// list returns all the items of a collection, page by page.
func (c *Client) list(ctx context.Context, path, accept string) (all []any, err error) {
	query := url.Values{"limit": {strconv.Itoa(pageSize)}}
	for {
		page, err := c.fetch(ctx, request{method: http.MethodGet, path: path, query: query, accept: accept})
		if err != nil {
			return nil, err
		}
		all = append(all, items(page, "items")...)
		next := text(page, "metadata", "continue")
		if next == "" || next == query.Get("continue") {
			return all, nil
		}
		query.Set("continue", next)
	}
}

// hasCode reports whether an error is the server's answer with a status code.
func hasCode(err error, code int) bool {
	answer, ok := errors.AsType[*reply](err)
	return ok && answer.code == code
}
