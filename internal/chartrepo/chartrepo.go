// Package chartrepo fetches Helm charts from HTTP repositories and OCI registries.
// Only a caller that the user has put online may use it.
//
// It knows nothing of what a chart holds.
package chartrepo

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/Masterminds/semver/v3"

	"pulumi-k8s-lsp/internal/download"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// The limits of one download. The largest public indexes have some 30 MiB.
const (
	timeout        = 30 * time.Second
	maxIndexSize   = 64 << 20
	maxArchiveSize = 16 << 20
)

// Client fetches each chart once. It is safe for concurrent use.
type Client struct {
	indexes, archives *download.Client
	repositories      func() []repository
	// catalogs holds the function that decodes each index, by its address.
	catalogs sync.Map
}

// New returns a client that keeps its downloads in a folder, unless that is "".
// If done is set, Fetch does not wait for the network, and done is called when it is worth repeating.
func New(folder string, done func()) *Client {
	return &Client{
		indexes:      &download.Client{Folder: folder, Timeout: timeout, MaxSize: maxIndexSize, Done: done},
		archives:     &download.Client{Folder: folder, Timeout: timeout, MaxSize: maxArchiveSize, Done: done, Accept: acceptArchive},
		repositories: sync.OnceValue(readRepositories),
	}
}

func acceptArchive(body string) error {
	if !strings.HasPrefix(body, "\x1f\x8b") {
		return errors.New("it is no chart's archive")
	}
	return nil
}

// Fetch returns the bytes of a chart's archive.
func (c *Client) Fetch(chart rules.RemoteChart) (string, error) {
	name, location := chart.Name, chart.Repository
	if strings.Contains(name, "://") {
		name, location = "", name
	} else if alias, within, hasAlias := strings.Cut(name, "/"); hasAlias && location == "" {
		name, location = within, alias
	}
	address, err := url.Parse(cmp.Or(c.addressOfAlias(location), location))
	switch {
	case err != nil || address.Host == "":
		return "", errors.New("it is neither in the workspace nor in a repository that Helm knows")
	case address.Scheme == "oci":
		return c.fromRegistry(address.JoinPath(name), chart)
	case address.Scheme != "http" && address.Scheme != "https":
		return "", fmt.Errorf("only a plugin of Helm's reads %s addresses", syntax.Quote(address.Scheme))
	case name == "":
		return c.archiveAt(address, address, "")
	}
	return c.fromRepository(address, name, chart.Version)
}

// choose returns the index of the version that Helm takes: the very one that is asked for, or else the highest in that range.
func choose(versions []string, wanted string) (int, error) {
	constraint, err := semver.NewConstraint(cmp.Or(wanted, "*"))
	chosen := -1
	var highest *semver.Version
	for i, text := range versions {
		if text == wanted {
			return i, nil
		}
		version, _ := semver.NewVersion(text)
		if err == nil && version != nil && constraint.Check(version) && (highest == nil || version.GreaterThan(highest)) {
			chosen, highest = i, version
		}
	}
	if chosen < 0 {
		return 0, fmt.Errorf("its repository has no version %s", syntax.Quote(cmp.Or(wanted, "*")))
	}
	return chosen, nil
}
