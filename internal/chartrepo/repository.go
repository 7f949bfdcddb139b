package chartrepo

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"net/url"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"pulumi-k8s-lsp/internal/download"
	"pulumi-k8s-lsp/internal/rules"
)

// catalog is the part of an index.yaml that is needed. It is kept as JSON, which is far quicker to read again.
type catalog struct {
	Entries map[string][]struct {
		Version, Digest string
		URLs            []string
	}
}

func (c *Client) fromRepository(repository *url.URL, name, wanted string) (string, error) {
	index, err := c.catalogOf(repository)
	if err != nil {
		return "", err
	}
	entries := index.Entries[name]
	if len(entries) == 0 {
		return "", errors.New("its repository has no such chart")
	}
	versions := make([]string, len(entries))
	for i, entry := range entries {
		versions[i] = entry.Version
	}
	chosen, err := choose(versions, wanted)
	if err != nil {
		return "", err
	}
	for _, location := range entries[chosen].URLs {
		switch address, err := repository.JoinPath("/").Parse(location); {
		case err != nil:
		case address.Scheme == "oci":
			registry, _, _ := strings.Cut(address.Path, ":")
			return c.fromRegistry(&url.URL{Scheme: "oci", Host: address.Host, Path: registry}, rules.RemoteChart{Version: versions[chosen]})
		case address.Scheme == "http" || address.Scheme == "https":
			return c.archiveAt(address, repository, strings.TrimPrefix(entries[chosen].Digest, "sha256:"))
		}
	}
	return "", errors.New("its repository gives no address for it")
}

func (c *Client) catalogOf(repository *url.URL) (*catalog, error) {
	address := repository.JoinPath("index.yaml")
	transfer := func(ctx context.Context) (string, error) {
		body, err := c.indexes.Request(ctx, address, c.loginFor(address, repository))
		if err != nil {
			return "", err
		}
		var index catalog
		if yaml.Unmarshal([]byte(body), &index) != nil || index.Entries == nil {
			return "", errors.New("it is no index of charts")
		}
		encoded, err := json.Marshal(index)
		return string(encoded), err
	}
	text, err := c.indexes.Load(download.Item{Address: address, Variant: " as a catalog", Transfer: transfer})
	if err != nil {
		return nil, err
	}
	decode, _ := c.catalogs.LoadOrStore(address.String(), sync.OnceValues(func() (*catalog, error) {
		index := &catalog{}
		return index, json.Unmarshal([]byte(text), index)
	}))
	return decode.(func() (*catalog, error))()
}

// archiveAt checks the archive against its SHA-256 digest, unless that is "".
func (c *Client) archiveAt(address, repository *url.URL, digest string) (string, error) {
	transfer := func(ctx context.Context) (string, error) {
		body, err := c.archives.Request(ctx, address, c.loginFor(address, repository))
		if sum := sha256.Sum256([]byte(body)); err == nil && digest != "" && !strings.EqualFold(hex.EncodeToString(sum[:]), digest) {
			return "", errors.New("it does not have the digest that its repository lists")
		}
		return body, err
	}
	return c.archives.Load(download.Item{Address: address, Variant: " " + digest, IsImmutable: digest != "", Transfer: transfer})
}
