package operator

import (
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// Two processes check SSH host keys: the controller, when it lists a remote's
// refs, and init container fetch, when it clones. Container pulumi, the only
// one that a Stack's variables reach, is neither.

const wantsPath = knownHostsVariable + " must be the path of a file, but holds the host keys themselves"

func (w *workspace) checkKnownHosts() {
	for _, list := range containerLists {
		for _, container := range w.pod.Get(list).Elements() {
			if env := containerVariables(container); container != w.pulumi && container != w.fetch {
				w.checkUnreadKeys(&env)
			}
		}
	}
	w.checkUnreadKeys(&w.env)
	fetchHasHosts := w.checkFetchHosts()
	url := w.gitURL()
	text, _ := url.Str()
	if parsed := parseGitURL(text); !parsed.ssh || parsed.fault != "" && url.Key == "projectRepo" {
		return
	}
	if !w.isFetchBare() {
		// Until fetch is right, its own finding is the one to act on.
		if fetchHasHosts {
			w.checkControllerHosts()
		}
		return
	}
	misplaced := w.env.knownHosts()
	for _, v := range misplaced {
		report(w.pass, knownHostsWrongContainer, nameOf(v.entry), "%s here reaches only container pulumi, which does not clone; %s",
			knownHostsVariable, w.whoNeedsHosts()).
			See(url, "the SSH URL").Suggest(mountHostsTitle, w.mountHosts(v))
	}
	if len(misplaced) == 0 {
		report(w.pass, knownHostsMissing, url, "SSH host keys are checked, and the operator's image has none; %s", w.whoNeedsHosts()).
			Suggest(mountHostsTitle, w.mountHosts(nil))
	}
}

func (w *workspace) whoNeedsHosts() string {
	const fetch = "mount a known_hosts file in init container fetch (podTemplate)"
	if !w.needsController() {
		return fetch
	}
	return fetch + " and, for the branch, in the controller (its chart's values)"
}

// checkUnreadKeys finds key text given to a container that the source does not depend on.
func (c *checker) checkUnreadKeys(env *environment) {
	warn := func(at *syntax.Node, value content) {
		if value.traits.Has(index.HostKey) {
			report(c.pass, knownHostsContent, at, "%s; mount them as a file, and give its path to the process that clones", wantsPath).
				As(rules.Warning).SeeAt(value.holder, "the keys are here")
		}
	}
	for _, v := range env.knownHosts() {
		warn(nameOf(v.entry), c.contentOf(v))
	}
	warn(c.inherited(env, knownHostsVariable))
}

// gitClient is a process that needs a known_hosts file.
type gitClient struct {
	// name and task complete "… cannot …".
	name, task string
	env        environment
	files      filesystem
	// ownImage means that the file may be part of the image.
	ownImage bool
}

// checkClient returns the finding on a client's variable, if any, and the gap behind it if the variable is a path.
func (c *checker) checkClient(client *gitClient) (*rules.Finding, *gap) {
	at, value := c.inherited(&client.env, knownHostsVariable)
	if v := client.env.last(knownHostsVariable); v != nil {
		at, value = nameOf(v.entry), c.contentOf(v)
	}
	if value.traits.Has(index.HostKey) {
		return report(c.pass, knownHostsContent, at, "%s, so %s cannot %s; mount the keys as a file and give its path",
			wantsPath, client.name, client.task).SeeAt(value.holder, "the keys are here"), nil
	}
	if value.text == "" || client.ownImage {
		return nil, nil
	}
	var first *gap
	files := slices.DeleteFunc(strings.Split(value.text, ":"), func(file string) bool { return file == "" })
	if len(files) > maxCompared {
		return nil, nil
	}
	for _, file := range files {
		missing := c.gapAt(client.files, file)
		if missing == nil {
			return nil, nil
		}
		if first == nil {
			first = missing
		}
	}
	if first == nil {
		return nil, nil
	}
	if first.isEmpty {
		return report(c.pass, knownHostsEmpty, at, "%s cannot %s over SSH, since %s; fill it with what ssh-keyscan prints",
			client.name, client.task, first.reason).
			SeeAt(first.holder, "the key is here"), first
	}
	return report(c.pass, knownHostsUnmounted, at, "%s has no file %s, so it cannot %s over SSH: %s",
		client.name, syntax.Quote(files[0]), client.task, first.reason).
		See(first.mount.Entry("mountPath"), "the mount is here").SeeAt(first.holder, "the mounted object is here"), first
}

// checkFetchHosts reports whether it finds nothing wrong.
func (w *workspace) checkFetchHosts() bool {
	bootstrap := named(w.pod.Get("initContainers"), bootstrapContainer)
	client := &gitClient{
		name: "init container fetch", task: "clone", env: containerVariables(w.fetch), ownImage: !isUnset(w.fetch.Get("image")),
		files: filesystem{
			mounts: w.fetch.Get("volumeMounts"), volumes: w.pod.Get("volumes"),
			// From 2.1 only bootstrap runs before fetch.
			prepared: w.release < v21 && !w.addsNoInitContainer() || !allUnset(bootstrap, "image", "command", "args"),
		},
	}
	v := client.env.last(knownHostsVariable)
	if v != nil && client.files.prepared && v.value.Present() && strings.Contains(v.value.Text, "/share/") {
		return true // the operator's own emptyDir
	}
	finding, missing := w.checkClient(client)
	switch {
	case finding == nil || v == nil:
	case missing == nil:
		finding.Suggest(mountHostsTitle, w.mountHosts(v))
	case missing.mount == nil && !v.indirect:
		finding.Suggest(mountHostsTitle, w.mountHosts(nil))
	case missing.holder.Path != "":
		// The missing key is this finding's cause, and not another mistake.
		w.rejected[missing.mount.Get("subPath")] = missing.mount.Entry("subPath") != nil
		named(client.files.volumes, missing.mount.Get("name").Text).Visit(func(node *syntax.Node) {
			w.rejected[node] = w.rejected[node] || node.Key == "key"
		})
	}
	return finding == nil
}

// isFetchBare reports whether nothing that the user wrote can give fetch a known_hosts file.
func (w *workspace) isFetchBare() bool {
	env, mounts := containerVariables(w.fetch), w.fetch.Get("volumeMounts")
	return !env.open && len(env.sources) == 0 && env.isBlank(knownHostsVariable) && isUnset(w.fetch.Get("image")) &&
		mounts.Complete() && !slices.ContainsFunc(mounts.Elements(), mayMountDefaultHosts)
}

func mayMountDefaultHosts(mount *syntax.Node) bool {
	at, known := mount.Get("mountPath").Str()
	at = path.Clean(at)
	return !known || at == "/etc/ssh" || at == "/etc/ssh/ssh_known_hosts" ||
		strings.HasSuffix(at, "/.ssh") || strings.HasSuffix(at, "/.ssh/known_hosts")
}
