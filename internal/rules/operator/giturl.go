package operator

import "strings"

// gitURL is a repository's address, as the controller reads it.
type gitURL struct {
	ssh bool
	// path has no slash at either end.
	host, path string
	// fault completes "projectRepo …" if the controller refuses the URL, and repaired is a guess at what was meant.
	fault, repaired string
}

func parseGitURL(text string) gitURL {
	scheme, rest, hasScheme := strings.Cut(text, "://")
	var url gitURL
	scheme = strings.ToLower(scheme)
	switch {
	case !hasScheme:
		url = parseShortSSH(text)
	case scheme == "https" || scheme == "ssh":
		url = parseLongURL(scheme, rest)
	case scheme == "http" || scheme == "git":
		return gitURL{fault: "uses " + scheme + "://, and only HTTPS and SSH are accepted", repaired: "https://" + rest}
	default:
		return gitURL{fault: "is neither an HTTPS nor an SSH URL"}
	}
	url.path = strings.Trim(url.path, "/")
	switch {
	case url.fault != "":
	case url.host == "":
		url.fault = "has no host"
	case !strings.Contains(url.path, "/"):
		url.fault = "needs both an owner and a repository in its path"
	}
	return url
}

// parseShortSSH reads user@host:path. Git lets the user be left out.
func parseShortSSH(text string) gitURL {
	authority, path, found := strings.Cut(text, ":")
	user, host, hasUser := strings.Cut(authority, "@")
	if !hasUser {
		host = user
	}
	firstSegment, _, _ := strings.Cut(path, "/")
	if found && !strings.ContainsAny(authority, "/ ") && (hasUser || strings.Contains(host, ".") && !isNumber(firstSegment)) {
		return gitURL{ssh: true, host: host, path: path}
	}
	url := gitURL{fault: "is neither an HTTPS nor an SSH URL"}
	host, _, _ = strings.Cut(host, "/")
	switch {
	case hasUser && !found:
		url.repaired = strings.Replace(text, "/", ":", 1)
	case !hasUser && strings.Contains(strings.Trim(host, "."), "."):
		url.repaired = "https://" + text
	}
	return url
}

func parseLongURL(scheme, rest string) gitURL {
	rest, _, _ = strings.Cut(rest, "?")
	rest, _, _ = strings.Cut(rest, "#")
	authority, path, _ := strings.Cut(rest, "/")
	url := gitURL{ssh: scheme == "ssh", host: authority[strings.LastIndexByte(authority, '@')+1:], path: path}
	// The colons of an IPv6 address lie within brackets.
	if colon := strings.LastIndexByte(url.host, ':'); colon > strings.LastIndexByte(url.host, ']') {
		port := url.host[colon+1:]
		url.host = url.host[:colon]
		if port != "" && !isNumber(port) {
			url.fault = "has a colon after its host, but no port number"
			url.repaired = scheme + "://" + authority[:len(authority)-len(port)-1] + "/" + port + "/" + path
		}
	}
	return url
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// listedPath returns the part of the path that the controller takes for the repository.
func (u gitURL) listedPath() string {
	if u.host == "dev.azure.com" {
		return u.path
	}
	if at := strings.LastIndex(u.path, ".git"); at >= 0 {
		return u.path[:at+len(".git")]
	}
	owner, rest, _ := strings.Cut(u.path, "/")
	repository, _, _ := strings.Cut(rest, "/")
	return owner + "/" + repository
}
