package cluster

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"pulumi-k8s-lsp/internal/pulled"
	"pulumi-k8s-lsp/internal/schema"
)

// Pull stores the cluster's schemas in a folder. It returns lines that say what it stored, and what it had to do without.
func (c *Client) Pull(ctx context.Context, folder string) ([]string, error) {
	contents, notes, err := c.published(ctx)
	if err == nil {
		err = contents.Write(folder)
	}
	if err != nil {
		return nil, err
	}
	lines := []string{
		fmt.Sprintf("Stored the schemas of %s in %s. CRDs: %d. OpenAPI documents: %d.",
			c, folder, len(contents.CRDs), len(contents.OpenAPI)),
	}
	for _, note := range notes {
		lines = append(lines, "  note: "+note)
	}
	return lines, nil
}

func (c *Client) published(ctx context.Context) (contents *pulled.Contents, notes []string, err error) {
	contents = &pulled.Contents{KubernetesVersion: c.Version, OpenAPI: map[string]any{}}
	contents.CRDs, err = c.list(ctx, "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", plainJSON)
	if hasCode(err, http.StatusForbidden) {
		notes = append(notes,
			"no permission to list customresourcedefinitions, so custom kinds are as their OpenAPI documents describe them")
	} else if err != nil {
		return nil, nil, c.wrapError(fmt.Errorf("cannot list the CRDs: %w", err))
	}
	index, err := c.get(ctx, "/openapi/v3")
	if err != nil {
		return nil, nil, c.wrapError(fmt.Errorf("cannot list the OpenAPI documents: %w", err))
	}
	var apiVersions []string
	for _, path := range sortedKeys(entries(index, "paths")) {
		_, apiVersion, _ := strings.Cut(path, "/")
		group, version := schema.SplitAPIVersion(apiVersion)
		if "/"+path == versionPath(apiVersion) && isSegment(version) && (group == "" || isSegment(group)) {
			apiVersions = append(apiVersions, apiVersion)
		}
	}
	documents := make([]any, len(apiVersions))
	err = inParallel(ctx, len(apiVersions), func(i int) (err error) {
		documents[i], err = c.get(ctx, "/openapi/v3"+versionPath(apiVersions[i]))
		// An aggregated API whose own server is down is common, and no reason to keep the rest back.
		if err == nil || hasCode(err, http.StatusServiceUnavailable) || hasCode(err, http.StatusNotFound) {
			return nil
		}
		return fmt.Errorf("cannot fetch the OpenAPI document of %s: %w", apiVersions[i], err)
	})
	if err != nil {
		return nil, nil, c.wrapError(err)
	}
	for i, apiVersion := range apiVersions {
		if documents[i] == nil {
			notes = append(notes, apiVersion+" is not available, and was left out")
		} else {
			contents.OpenAPI[apiVersion] = documents[i]
		}
	}
	if len(contents.OpenAPI) == 0 {
		return nil, nil, c.wrapError(errors.New("the server publishes no OpenAPI v3 document"))
	}
	return contents, notes, nil
}
