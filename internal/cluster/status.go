package cluster

import (
	"net/http"
	"regexp"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// A Status has one code for many causes, so these tell them apart by the server's wording.
var wording = sync.OnceValue(func() (w struct{ forbidden, unauthorized, missing, strict, fieldPath, dryRun *regexp.Regexp }) {
	w.forbidden = regexp.MustCompile(`^\S+( "[^"]*")? is forbidden: `)
	w.unauthorized = regexp.MustCompile(
		`forbidden: User ".*" cannot (\w+) (?:resource "([^"]*)" in API group "([^"]*)"(?: in the namespace "([^"]*)")?|path "([^"]*)")`)
	w.missing = regexp.MustCompile(`(?i)(namespace|serviceaccount|runtimeclass|clusterrole|role)s?(?:\.rbac\.authorization\.k8s\.io)?` +
		` "([^"]+)" not found|no (PriorityClass) with name (\S+) was found`)
	w.strict = regexp.MustCompile(`unknown field "([^"]+)"`)
	w.fieldPath = regexp.MustCompile(`^((?:spec|metadata|data|webhooks|rules|subsets|endpoints)(?:[.\[]\S*)?): (.*)`)
	w.dryRun = regexp.MustCompile(`(?i)dry[ -]?run`)
	return w
})

// isDenial reports whether a webhook or a policy said no.
func (r *reply) isDenial() bool {
	return containsAny(r.status.Message, `" denied the request`, "' denied request")
}

// refusesDryRuns reports whether a webhook turned the request away for being a dry run.
func (r *reply) refusesDryRuns() bool {
	before, reason, _ := strings.Cut(r.status.Message, `" denied the request`)
	return strings.Contains(before, "does not support dry run") || wording().dryRun.MatchString(reason)
}

// reason returns the message without its preamble, which may hold a made-up name.
func (r *reply) reason() string { return wording().forbidden.ReplaceAllString(r.Error(), "") }

// lacking returns what the user has no permission to do, or "".
func (r *reply) lacking() string {
	match := wording().unauthorized.FindStringSubmatch(r.status.Message)
	switch {
	case r.code != http.StatusForbidden || r.isDenial():
		return ""
	case strings.Contains(r.status.Message, "attempting to grant RBAC permissions"):
		return "grant permissions that the user does not hold"
	case match == nil:
		return ""
	}
	action := match[1] + " " + strings.TrimSuffix(match[2]+"."+match[3], ".") + match[5]
	if match[4] != "" {
		action += " in namespace " + match[4]
	}
	return action
}

// missing returns the object whose absence made the request fail, if that is the cause.
func (r *reply) missing() (kind, name string) {
	match := wording().missing.FindStringSubmatch(r.status.Message)
	if match == nil || r.isDenial() {
		return "", ""
	}
	for _, kind := range []string{"Namespace", "ServiceAccount", "RuntimeClass", "PriorityClass", "ClusterRole", "Role"} {
		if strings.EqualFold(kind, match[1]+match[3]) {
			return kind, match[2] + match[4]
		}
	}
	return "", ""
}

// causes returns the fields that failed validation.
func (r *reply) causes() []metav1.StatusCause {
	if r.code != http.StatusUnprocessableEntity || r.status.Details == nil || r.isDenial() {
		return nil
	}
	return r.status.Details.Causes
}

// isUnreadable reports whether the object does not fit its type.
func (r *reply) isUnreadable() bool {
	return !r.isDenial() && (r.code == http.StatusBadRequest || strings.Contains(r.status.Message, "failed to create typed patch object"))
}

// isAboutChange reports whether a cause can arise only in an update.
func isAboutChange(cause metav1.StatusCause) bool {
	return containsAny(strings.ToLower(cause.Message),
		"immutable", "may not change", "may not be changed", "cannot change",
		"cannot be changed", "can not be changed", "updates to", "pod updates",
		"less than previous", "less than status", "may not be updated", "cannot be updated", "not be modified")
}
