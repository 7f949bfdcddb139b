// Package cluster is the only code that talks to a cluster. It asks what the
// server would add to an object or refuse, and fetches schemas. It never writes.
//
// It reads no file but the kubeconfig, and knows no language, protocol or output format.
package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/time/rate"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // registers "auth-provider: oidc"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

const (
	// DefaultTimeout outlasts a webhook's default of ten seconds, so that a dead one is named.
	DefaultTimeout = 15 * time.Second

	ownName = "pulumi-k8s-lsp"
	// loginTimeoutFactor is how many times longer than a request a login may take, since a person may have to act.
	loginTimeoutFactor = 20
	workers            = 8
	requestsPerSecond  = 100
	burst              = 200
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
	// runsLogin means that a program is run for the credentials.
	runsLogin bool
}

// Connect reads the kubeconfig, and asks the server for its version.
func Connect(ctx context.Context, options Options) (*Client, error) {
	c, err := configure(options)
	if err != nil {
		return nil, err
	}
	version, err := c.get(ctx, "/version")
	if err != nil {
		return nil, c.wrapError(err)
	}
	if c.Version = text(version, "gitVersion"); c.Version == "" {
		return nil, c.wrapError(errors.New("the server is not a Kubernetes API server"))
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
	// With the loader, a refreshed OIDC token is saved, as kubectl saves it: the old one may be spent.
	config, err := clientcmd.NewNonInteractiveClientConfig(*file, c.context, &clientcmd.ConfigOverrides{}, loader).ClientConfig()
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
		c.runsLogin = true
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

func (c *Client) wrapError(err error) error { return fmt.Errorf("%s: %w", c, err) }
