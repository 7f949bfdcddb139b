package cluster

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/json"
	utilnet "k8s.io/apimachinery/pkg/util/net"
)

const (
	pageSize = 250
	// maxAttempts bounds how often a throttled request is sent, and maxPause each wait in between.
	maxAttempts  = 3
	maxPause     = 2 * time.Second
	maxReplySize = 256 << 20

	plainJSON = "application/json"
	// metadataOnly spares the server most of a node's text.
	metadataOnly = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json"
)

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
	ctx, cancel := c.withDeadline(ctx)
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

// withDeadline bounds a request. Its clock starts once any login is over, when a connection is sought.
func (c *Client) withDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	silence := fmt.Errorf("no answer from the server within %s", c.timeout)
	if !c.runsLogin {
		return context.WithTimeoutCause(ctx, c.timeout, silence)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	limit := loginTimeoutFactor * c.timeout
	login := time.AfterFunc(limit, func() { cancel(fmt.Errorf("the kubeconfig's login program did not finish within %s", limit)) })
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GetConn: func(string) {
		if login.Stop() {
			time.AfterFunc(c.timeout, func() { cancel(silence) })
		}
	}})
	return ctx, func() {
		login.Stop()
		cancel(nil)
	}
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
