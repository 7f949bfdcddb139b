package chartrepo

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"go.yaml.in/yaml/v3"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/credentials"
)

// repository is one that the user has added with helm repo add.
type repository struct{ Name, URL, Username, Password string }

// helmFile returns the path of one of Helm's settings files, which a variable may override.
func helmFile(variable, name string) string {
	base, _ := os.UserConfigDir()
	if runtime.GOOS == "darwin" {
		base = filepath.Join(filepath.Dir(base), "Preferences")
	}
	folder := cmp.Or(os.Getenv("HELM_CONFIG_HOME"), filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), base), "helm"))
	// A relative path would lead into the workspace, which may be untrusted.
	if !filepath.IsAbs(folder) {
		return os.Getenv(variable)
	}
	return cmp.Or(os.Getenv(variable), filepath.Join(folder, name))
}

// readRepositories returns none if the file cannot be read. A repository that needs a login then says so.
func readRepositories() []repository {
	var settings struct{ Repositories []repository }
	text, _ := os.ReadFile(helmFile("HELM_REPOSITORY_CONFIG", "repositories.yaml"))
	_ = yaml.Unmarshal(text, &settings)
	return settings.Repositories
}

// addressOfAlias returns that of the repository with a name, or "".
func (c *Client) addressOfAlias(name string) string {
	for _, known := range c.repositories() {
		if known.Name == name {
			return known.URL
		}
	}
	return ""
}

// loginFor returns the user's login to a repository, if an address is on that repository's own host. Otherwise it is nil.
func (c *Client) loginFor(address, repository *url.URL) *url.Userinfo {
	if address.Scheme != repository.Scheme || address.Host != repository.Host {
		return nil
	}
	for _, known := range c.repositories() {
		if known.Username != "" && strings.TrimRight(known.URL, "/") == strings.TrimRight(repository.String(), "/") {
			return url.UserPassword(known.Username, known.Password)
		}
	}
	return nil
}

// registryCredentials returns those of helm registry login, or nil.
func registryCredentials() auth.CredentialFunc {
	store, err := credentials.NewStore(helmFile("HELM_REGISTRY_CONFIG", "registry/config.json"), credentials.StoreOptions{})
	if err != nil {
		return nil
	}
	return credentials.Credential(store)
}
