package external

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"pulumi-k8s-lsp/internal/download"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
)

// defaultLayout is what kubeconform adds to a location that names only a folder.
const defaultLayout = "/{{.NormalizedKubernetesVersion}}-standalone{{.StrictSuffix}}/{{.ResourceKind}}{{.KindSuffix}}.json"

// With returns a store that also has a workspace's locations, which are URLs or absolute paths.
// It reads their files only through read, and passes over their URLs while it is offline.
func (s *Store) With(templates []string, read func(path string) (string, error)) *Store {
	if len(templates) == 0 {
		return s
	}
	extended := &Store{locations: slices.Clone(s.locations), shared: s.shared}
	for _, template := range templates {
		if !IsRemote(template) || s.client != nil {
			extended.locations = append(extended.locations, location{withLayout(template), read})
		}
	}
	return extended
}

// CheckTemplate says what is wrong with a location's placeholders.
func CheckTemplate(template string) error {
	_, err := expand(template, placeholders(kindKey{}, ""))
	return err
}

func withLayout(template string) string {
	if name, _, _ := strings.Cut(template, "?"); slices.Contains([]string{".json", ".yaml", ".yml"}, filepath.Ext(name)) {
		return template
	}
	return strings.TrimSuffix(template, "/") + defaultLayout
}

func (s *Store) addLocation(template string) error {
	// That is kubeconform's word for the built-in kinds, which we always have.
	if template == "default" {
		return nil
	}
	if err := CheckTemplate(template); err != nil {
		return fmt.Errorf("schema location %s: %w", shown(template), err)
	}
	switch {
	case IsRemote(template) && s.client == nil:
		return fmt.Errorf("schema location %s: %w", shown(template), errOffline)
	case !IsRemote(template):
		absolute, err := filepath.Abs(strings.TrimPrefix(template, "file://"))
		if err != nil {
			return fmt.Errorf("schema location %s: %w", template, err)
		}
		// Only what comes before the first placeholder is sure to exist.
		fixed, _, _ := strings.Cut(absolute, "{{")
		if fixed != absolute {
			fixed = filepath.Dir(fixed + "x")
		}
		if _, err := os.Stat(fixed); err != nil {
			return fmt.Errorf("schema location %s: %w", template, err)
		}
		template = filepath.ToSlash(absolute)
	}
	s.locations = append(s.locations, location{withLayout(template), readDisk})
	return nil
}

func placeholders(key kindKey, strictSuffix string) map[string]string {
	group, version := schema.SplitAPIVersion(key.APIVersion)
	label, _, _ := strings.Cut(group, ".")
	return map[string]string{
		".Group": group, ".ResourceAPIVersion": version, ".ResourceKind": strings.ToLower(key.Kind),
		".KindSuffix": "-" + label + "-" + version, ".StrictSuffix": strictSuffix,
		".NormalizedKubernetesVersion": "v" + key.release.String() + ".0",
	}
}

func expand(template string, values map[string]string) (string, error) {
	var expanded strings.Builder
	for {
		before, rest, found := strings.Cut(template, "{{")
		expanded.WriteString(before)
		if !found {
			return expanded.String(), nil
		}
		name, after, closed := strings.Cut(rest, "}}")
		value, known := values[strings.TrimSpace(name)]
		if !closed || !known {
			return "", fmt.Errorf("each {{ }} must hold one of %s", strings.Join(slices.Sorted(maps.Keys(values)), ", "))
		}
		expanded.WriteString(value)
		template = after
	}
}

// Kind returns a kind from the first location that has it, or nil.
func (s *Store) Kind(apiVersion, kind string, release schema.Release) *schema.Kind {
	if len(s.locations) == 0 {
		return nil
	}
	key := kindKey{rules.TypeName{APIVersion: apiVersion, Kind: kind}, release}
	s.mu.Lock()
	found, known := s.kinds[key]
	s.mu.Unlock()
	if known {
		return found
	}
	key.APIVersion, key.Kind = strings.Clone(apiVersion), strings.Clone(kind)
	found, final := s.locate(key)

	s.mu.Lock()
	defer s.mu.Unlock()
	// Callers compare kinds by identity, so of two that raced the first stands.
	if first, known := s.kinds[key]; known {
		return first
	}
	if s.kinds == nil {
		s.kinds = map[kindKey]*schema.Kind{}
	}
	if final {
		s.kinds[key] = found
	}
	return found
}

// locate also reports whether asking again later would be pointless.
func (s *Store) locate(key kindKey) (found *schema.Kind, final bool) {
	group, version := schema.SplitAPIVersion(key.APIVersion)
	// These come from an untrusted file, and go into a path.
	if validation.IsDNS1123Subdomain(group) != nil || validation.IsDNS1035Label(version) != nil ||
		validation.IsDNS1035Label(strings.ToLower(key.Kind)) != nil {
		return nil, true
	}
	final = true
	for _, location := range s.locations {
		strict, _ := expand(location.template, placeholders(key, "-strict"))
		lax, _ := expand(location.template, placeholders(key, ""))
		for _, place := range slices.Compact([]string{strict, lax}) {
			address := place
			if !IsRemote(place) {
				address = fileURL(place)
			}
			compiled, text, err := s.compile(address, customResource, location.read)
			switch {
			case err == nil:
				kind := schema.ReadJSONSchema(text, shown(place))
				kind.Group, kind.Version, kind.Kind, kind.JSONSchema = group, version, key.Kind, compiled
				return kind, true
			case errors.Is(err, download.ErrPending):
				return nil, false
			case !errors.Is(err, fs.ErrNotExist):
				s.failures.Add(fmt.Sprintf("the schema of %s %s at %s was not loaded: %v", key.APIVersion, key.Kind, shown(place), err))
				final = false
			}
		}
	}
	return nil, final
}

// readDisk reads a file of a location, which the user named and so may be anywhere.
func readDisk(path string) (string, error) {
	info, err := os.Stat(filepath.FromSlash(path))
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() || info.Size() > download.DefaultMaxSize {
		return "", fmt.Errorf("it is not a plain file of at most %d MiB", download.DefaultMaxSize>>20)
	}
	text, err := os.ReadFile(filepath.FromSlash(path))
	return string(text), err
}

// shown returns a location without any password or query, for a message.
func shown(location string) string {
	if !IsRemote(location) {
		return location
	}
	location, _, _ = strings.Cut(location, "?")
	if address, err := url.Parse(location); err == nil && address.User != nil {
		return address.Scheme + "://" + address.Host + address.Path
	}
	return location
}

// TakeFailures returns why locations, or schemas that they may have, were not
// loaded: each cause once. They are faults of the run, not of any file.
func (s *Store) TakeFailures() []error { return s.failures.Take() }
