package cluster

import (
	"errors"
	"net/http"
	"slices"
	"strings"
)

// readOnly is the one way to a cluster. It makes a dry run of each request that
// could write, and lets none through whose answer could hold a stored Secret.
type readOnly struct{ next http.RoundTripper }

var errNotAllowed = errors.New("internal error: this request could change the cluster or read a Secret, and was not sent")

func (t readOnly) RoundTrip(r *http.Request) (*http.Response, error) {
	resource, depth := resourceIn(r.URL.Path)
	switch {
	// A subresource, such as a proxy, need not honour a dry run.
	case depth > 2, slices.Contains(strings.Split(r.URL.Path, "/"), ".."):
	// A dry run of a patch would return the stored values; that of a create returns only what was sent.
	case resource == "/secrets" && r.Method != http.MethodPost:
	case r.Method == http.MethodGet:
		return t.next.RoundTrip(r)
	case r.Method == http.MethodPost, r.Method == http.MethodPatch:
		r = r.Clone(r.Context())
		query := r.URL.Query()
		query.Set("dryRun", "All")
		r.URL.RawQuery = query.Encode()
		return t.next.RoundTrip(r)
	}
	return nil, errNotAllowed
}

// resourceIn returns the group/resource that a path leads to, and how deep: 1 is
// the collection and 2 an object. The server's own URL may have a path, so the search starts anywhere.
func resourceIn(path string) (resource string, depth int) {
	steps := strings.Split(strings.Trim(path, "/"), "/")
	start := slices.IndexFunc(steps, func(step string) bool { return step == "api" || step == "apis" })
	group, skip := "", 2
	if start >= 0 && steps[start] == "apis" && len(steps) > start+1 {
		group, skip = steps[start+1], 3
	}
	if start < 0 || len(steps) <= start+skip {
		return "", 0
	}
	steps = steps[start+skip:]
	if len(steps) > 2 && steps[0] == "namespaces" {
		steps = steps[2:]
	}
	return group + "/" + steps[0], len(steps)
}
