package operator

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

func (w *workspace) checkGit() {
	repo, branch, commit := w.stack.Get("projectRepo"), w.stack.Get("branch"), w.stack.Get("commit")
	if isUnset(repo) {
		w.checkStrayGitFields()
	} else if isSet(repo) && isUnset(branch) && isUnset(commit) {
		w.pass.ReportKey(gitRefMissing, repo, "projectRepo needs a branch or a commit; without one the Stack stalls").
			Suggest("Add branch: main", w.stack.Dialect().Insert(w.stack, syntax.Pairs{{Key: "branch", Value: "main"}}))
	}
	w.checkGitAuthMethods()
	if w.release == v1 {
		return // it hands the URL and ref to git as they are
	}
	if isSet(branch) && isSet(commit) {
		w.pass.ReportKey(gitRefConflict, commit,
			"branch and commit are both set, which stalls the Stack; keep branch to follow it, or commit to pin").
			See(branch, "the branch is set here").Suggest("Remove branch", branch.Remove()).Suggest("Remove commit", commit.Remove())
	}
	if text, _ := commit.Str(); text != "" && !isHash(text) {
		report(w.pass, gitCommitNotHash, commit,
			"commit %s is not a full 40-digit hash, so it is looked up as a name: a short hash stalls the Stack, and a branch belongs under branch", commit.Show())
	}
	if name, _ := branch.Str(); strings.HasPrefix(name, "refs/remotes/") || strings.HasPrefix(name, "origin/") {
		_, short, _ := strings.Cut(strings.TrimPrefix(name, "refs/remotes/"), "/")
		report(w.pass, gitBranchRemote, branch,
			"branch %s is a clone's name for it, which the server does not have, so the Stack stalls; %s",
			branch.Show(), didYouMean(short, "use the branch's own name")).SuggestValue(branch, short)
	}
	if text, _ := repo.Str(); text != "" {
		w.checkRepository(repo, parseGitURL(text))
	}
}

func (w *workspace) checkStrayGitFields() {
	for _, field := range setAmong(w.stack, gitFields...) {
		advice := "add projectRepo or remove it"
		if field.Key == "repoDir" && isSet(w.stack.Get("fluxSource")) {
			advice = "a Flux source takes its folder from fluxSource.dir"
		}
		w.pass.ReportKey(gitFieldWithoutRepo, field, "%s selects git as the source, and without projectRepo the Stack stalls; %s",
			w.pass.Name(field), advice).
			Suggest("Remove "+w.pass.Name(field), field.Remove())
	}
}

func isHash(text string) bool {
	return len(text) == 40 && strings.Trim(text, "0123456789abcdefABCDEF") == ""
}

// checkRepository never repeats the URL, which may hold a password.
func (w *workspace) checkRepository(repo *syntax.Node, url gitURL) {
	if url.fault != "" {
		finding := report(w.pass, gitURLInvalid, repo,
			"projectRepo %s, which stalls the Stack; write https://host/owner/repo or git@host:owner/repo", url.fault)
		if url.repaired != "" {
			finding.Suggest("Correct the URL", repo.Set(url.repaired))
		}
		return
	}
	if listed := url.listedPath(); listed != url.path && isSet(w.stack.Get("branch")) {
		finding := report(w.pass, gitURLTruncated, repo,
			"the controller cuts this path to %s and looks for the branch there; end the URL with .git, and give a folder in repoDir",
			syntax.Quote(listed))
		if !strings.Contains(url.path, ".git/") && !strings.Contains(url.path, "/tree/") {
			finding.Suggest("End the URL with .git", repo.Set(strings.TrimRight(repo.Text, "/")+".git"))
		}
	}
	auth := w.stack.Get("gitAuth")
	if url.ssh && allUnset(w.stack, "gitAuth", "gitAuthSecret") && isUnset(w.spec.At("git", "auth")) {
		report(w.pass, gitSSHNoAuth, repo, "an SSH URL needs a key even for a public repository; add gitAuth.sshAuth, or use HTTPS")
	}
	methods := setAmong(auth, authMethods...)
	if len(methods) != 1 || !isOnlyMethod(auth, methods[0].Key) || url.ssh == (methods[0].Key == "sshAuth") {
		return
	}
	if url.ssh {
		w.pass.ReportKey(gitAuthSchemeMismatch, auth,
			"%s works only over HTTPS, but projectRepo is an SSH URL; use sshAuth, or an https:// URL", w.pass.Name(methods[0])).
			See(repo, "the SSH URL")
		return
	}
	finding := w.pass.ReportKey(gitAuthSchemeMismatch, auth,
		"sshAuth works only over SSH, but projectRepo is an HTTPS URL; use accessToken, or a URL like git@host:owner/repo").
		See(repo, "the HTTPS URL")
	// A pinned commit needs no listing, and a public repository can be cloned without credentials.
	if !isUnset(w.stack.Get("commit")) {
		finding.As(rules.Warning)
	}
}

// authMethods are in the order in which the controller prefers them.
var authMethods = []string{"sshAuth", "accessToken", "githubApp", "basicAuth"}

func (w *workspace) checkGitAuthMethods() {
	auth := w.stack.Get("gitAuth")
	if auth.Present() && allUnset(auth, authMethods...) && isUnset(w.stack.Get("gitAuthSecret")) {
		w.pass.ReportKey(gitAuthEmpty, auth,
			"gitAuth names no method, which stalls the Stack; add sshAuth, accessToken or basicAuth, or remove it").
			Suggest("Remove gitAuth", auth.Remove())
	}
	methods := setAmong(auth, authMethods...)
	if len(methods) < 2 {
		return
	}
	first, last := methods[0], methods[len(methods)-1]
	outcome, severity := "the controller and the clone may each use a different one", rules.Warning
	if last.Key == "basicAuth" && w.release > v1 {
		outcome, severity = "the clone refuses a user name beside another method", rules.Error
	}
	w.pass.ReportKey(gitAuthConflict, auth, "gitAuth has both %s and %s, and %s; keep one", w.pass.Name(first), w.pass.Name(last), outcome).
		As(severity).See(first, "one method").See(last, "another method")
}

// isOnlyMethod reports whether every other method is certainly unset.
func isOnlyMethod(auth *syntax.Node, method string) bool {
	return !slices.ContainsFunc(authMethods, func(other string) bool { return other != method && !isUnset(auth.Get(other)) })
}

// gitURL returns the URL that container fetch clones, or nil.
func (w *workspace) gitURL() *syntax.Node {
	return lastSet(w.stack.Get("projectRepo"), w.spec.At("git", "url"))
}
