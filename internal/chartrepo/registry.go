package chartrepo

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"

	"github.com/Masterminds/semver/v3"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/errcode"

	"pulumi-k8s-lsp/internal/download"
	"pulumi-k8s-lsp/internal/rules"
)

const maxTags = 100_000

func (c *Client) fromRegistry(address *url.URL, chart rules.RemoteChart) (string, error) {
	transfer := func(ctx context.Context) (string, error) {
		repository, err := remote.NewRepository(address.Host + "/" + strings.TrimPrefix(address.Path, "/"))
		if err != nil {
			return "", errors.New("it is no registry's address")
		}
		repository.PlainHTTP = chart.PlainHTTP || isLoopback(address.Hostname())
		client := &auth.Client{Client: download.NewHTTPClient(), Cache: auth.NewCache()}
		// A workspace must not have a password sent in the clear.
		if !chart.PlainHTTP || isLoopback(address.Hostname()) {
			client.Credential = registryCredentials()
		}
		repository.Client = client
		packed, err := pull(ctx, repository, chart.Version)
		return packed, withoutAddress(err)
	}
	return c.archives.Load(download.Item{Address: address, Variant: " " + chart.Version, Transfer: transfer})
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

// withoutAddress keeps a token in the address of a redirect out of reports.
func withoutAddress(err error) error {
	if refusal, found := errors.AsType[*errcode.ErrorResponse](err); found {
		return fmt.Errorf("the registry answered %d", refusal.StatusCode)
	}
	if failure, found := errors.AsType[*url.Error](err); found {
		return failure.Err
	}
	return err
}

// fetchManifest stands in for oras.FetchBytes, whose package slows every start of the program.
func fetchManifest(ctx context.Context, repository *remote.Repository, reference string) ([]byte, error) {
	const maxManifest = 4 << 20
	descriptor, body, err := repository.FetchReference(ctx, reference)
	if err != nil {
		return nil, err
	}
	defer func() { _ = body.Close() }()
	if descriptor.Size > maxManifest {
		return nil, errors.New("its manifest is too large")
	}
	return content.ReadAll(body, descriptor)
}

// pull leaves it to the library to check each digest.
func pull(ctx context.Context, repository *remote.Repository, version string) (string, error) {
	reference, err := referenceOf(ctx, repository, version)
	if err != nil {
		return "", err
	}
	encoded, err := fetchManifest(ctx, repository, reference)
	if err != nil {
		return "", err
	}
	var manifest ocispec.Manifest
	if err := json.Unmarshal(encoded, &manifest); err != nil {
		return "", errors.New("its manifest is not JSON")
	}
	for _, layer := range manifest.Layers {
		if layer.MediaType != "application/vnd.cncf.helm.chart.content.v1.tar+gzip" && layer.MediaType != "application/tar+gzip" {
			continue
		}
		if layer.Size > maxArchiveSize {
			return "", fmt.Errorf("it is larger than the limit of %d bytes", maxArchiveSize)
		}
		packed, err := content.FetchAll(ctx, repository, layer)
		return string(packed), err
	}
	return "", errors.New("it holds no chart")
}

// referenceOf returns the tag or digest of a version. A tag has "_" for the "+" that it cannot hold.
func referenceOf(ctx context.Context, repository *remote.Repository, version string) (string, error) {
	if repository.Reference.Reference != "" {
		return repository.Reference.Reference, nil
	}
	_, notExact := semver.StrictNewVersion(version)
	if _, notRange := semver.NewConstraint(version); notExact == nil || version != "" && notRange != nil {
		return strings.ReplaceAll(version, "+", "_"), nil
	}
	var versions []string
	err := repository.Tags(ctx, "", func(tags []string) error {
		for _, tag := range tags {
			versions = append(versions, strings.ReplaceAll(tag, "_", "+"))
		}
		if len(versions) > maxTags {
			return fmt.Errorf("it has more than the limit of %d tags", maxTags)
		}
		return nil
	})
	if err != nil {
		return "", err
	}
	chosen, err := choose(versions, version)
	if err != nil {
		return "", err
	}
	return strings.ReplaceAll(versions[chosen], "+", "_"), nil
}
