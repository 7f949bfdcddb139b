// Package external supplies JSON Schemas from elsewhere: those that a document
// names in a comment, and those in the catalogs that --schema-location names.
//
// It opens the network only when told that the user is online, and a schema
// that a workspace names can read nothing outside that workspace.
package external

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"
	"sigs.k8s.io/yaml"

	"pulumi-k8s-lsp/internal/download"
	"pulumi-k8s-lsp/internal/failures"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/custom"
	"pulumi-k8s-lsp/internal/rules/conform"
	"pulumi-k8s-lsp/internal/schema"
)

// Options come from flags or the user's own editor settings, never from a workspace.
type Options struct {
	// Locations are kubeconform's templates of paths or URLs, tried in order.
	Locations []string
	// Online allows downloads.
	Online bool
	// CacheFolder keeps them; "" keeps none.
	CacheFolder string
	// Downloaded, if set, keeps look-ups from waiting for the network. It is called when they are worth repeating.
	Downloaded func()
}

// Store finds and compiles schemas. It is safe for concurrent use.
type Store struct {
	locations []location
	// kinds is guarded by mu.
	kinds map[kindKey]*schema.Kind
	*shared
}

// location is a template, with the means to read its files.
type location struct {
	template string
	read     readFile
}

// shared is what a store has in common with those made from it.
type shared struct {
	// client is nil when offline.
	client   *download.Client
	failures failures.Log

	mu       sync.Mutex // guards compiled
	compiled map[slotKey]*slot
}

type kindKey struct {
	rules.TypeName
	release schema.Release
}

// New returns a store. Locations that cannot be used are left out, and are among its failures.
func New(options Options) *Store {
	s := &Store{shared: &shared{}}
	if options.Online {
		s.client = &download.Client{
			Folder: options.CacheFolder, Timeout: download.DefaultTimeout, MaxSize: download.DefaultMaxSize, Done: options.Downloaded,
			Accept: func(body string) error {
				_, err := toJSON(body)
				return err
			},
		}
	}
	for _, location := range options.Locations {
		if err := s.addLocation(location); err != nil {
			s.failures.Add(err.Error())
		}
	}
	return s
}

// DefaultCacheFolder returns where downloads are kept for this user, or "" if the system has no such place.
func DefaultCacheFolder() string {
	folder, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(folder, "pulumi-k8s-lsp", "downloads")
}

var errOffline = errors.New("downloads need --online")

// readFile returns the text of a file, given its absolute and slash-separated path.
type readFile func(path string) (string, error)

type slotKey struct {
	address string
	dialect dialect
}

// slot holds the compilation of one URL.
type slot struct {
	mu     sync.Mutex // guards the rest
	schema *conform.Schema
	err    error
	// text is the JSON of the schema itself; inputs are all that it was compiled from, by URL.
	text   string
	inputs map[string]input
}

type input struct {
	text string
	err  error
}

// compile returns the schema at a URL with its JSON. It compiles again only if an input has changed.
func (s *Store) compile(address string, d dialect, read readFile) (*conform.Schema, string, error) {
	s.mu.Lock()
	if s.compiled == nil {
		s.compiled = map[slotKey]*slot{}
	}
	known := s.compiled[slotKey{address, d}]
	if known == nil {
		known = &slot{}
		s.compiled[slotKey{address, d}] = known
	}
	s.mu.Unlock()

	known.mu.Lock()
	defer known.mu.Unlock()
	load := func(reference string) input {
		if IsRemote(address) && !IsRemote(reference) {
			return input{err: errors.New("a downloaded schema cannot refer to a file")}
		}
		return s.load(reference, read)
	}
	current := known.inputs != nil
	for reference, before := range known.inputs {
		now := load(reference)
		current = current && now.text == before.text && fmt.Sprint(now.err) == fmt.Sprint(before.err)
	}
	if !current {
		known.compile(address, d, load)
	}
	return known.schema, known.text, known.err
}

// maxInputs bounds how many documents one schema may draw in.
const maxInputs = 500

func (s *slot) compile(address string, d dialect, load func(string) input) {
	s.inputs, s.text = map[string]input{}, ""
	var failure error
	var formats map[string]func(any) bool
	if d != standard {
		formats = custom.FormatChecks()
	}
	s.schema, s.err = conform.Compile(address, conform.Options{
		// That is what schemas which name no draft are usually written in.
		Draft: jsonschema.Draft7, DefaultsApply: true, Formats: formats,
		Load: func(reference string) (text string, err error) {
			defer func() { failure = err }()
			if len(s.inputs) == maxInputs {
				return "", fmt.Errorf("the schema refers to more than %d others", maxInputs)
			}
			loaded := load(reference)
			s.inputs[reference] = loaded
			if loaded.err != nil {
				return "", loaded.err
			}
			if text, err = toJSON(loaded.text); err != nil {
				return "", err
			}
			if len(s.inputs) > 1 {
				// What a reference leads to is no whole custom resource.
				return min(d, kubernetes).translate(text), nil
			}
			s.text = d.translate(text)
			return s.text, nil
		},
	})
	var invalid *jsonschema.ValidationError
	switch {
	case s.err == nil:
	case failure != nil && s.text != "" && !errors.Is(failure, download.ErrPending):
		// The schema exists, so the cause must not read as its absence.
		s.err = errors.New("one of its references failed: " + failure.Error())
	case failure != nil:
		s.err = failure
	case errors.As(s.err, &invalid):
		for len(invalid.Causes) > 0 {
			invalid = invalid.Causes[0]
		}
		s.err = fmt.Errorf("it is not a valid JSON Schema at %q: %s", invalid.InstanceLocation, invalid.Message)
	}
}

func (s *Store) load(reference string, read readFile) input {
	address, err := url.Parse(reference)
	var text string
	switch {
	case err != nil:
		err = errors.New("it is not a valid URL")
	case IsRemote(reference) && s.client == nil:
		err = errOffline
	case IsRemote(reference):
		text, err = s.client.Get(address)
	case address.Scheme == "file" && address.Host == "":
		text, err = read(pathOf(address))
	default:
		err = errors.New("it is neither a file nor an HTTP URL")
	}
	return input{text, err}
}

// IsRemote reports whether an address is an HTTP URL.
func IsRemote(address string) bool {
	return strings.HasPrefix(address, "https://") || strings.HasPrefix(address, "http://")
}

// fileURL and pathOf convert between URLs and absolute, slash-separated paths, which may start with a drive.
func fileURL(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(path, "/")}).String()
}

func pathOf(address *url.URL) string {
	if hasDrive(strings.TrimPrefix(address.Path, "/")) {
		return strings.TrimPrefix(address.Path, "/")
	}
	return address.Path
}

func hasDrive(path string) bool { return len(path) > 2 && path[1:3] == ":/" }

// toJSON returns a schema that is written in JSON or YAML as JSON.
func toJSON(text string) (string, error) {
	encoded := []byte(strings.TrimPrefix(text, "\ufeff"))
	if !json.Valid(encoded) {
		encoded, _ = yaml.YAMLToJSON(encoded)
	}
	converted := strings.TrimSpace(string(encoded))
	if !strings.HasPrefix(converted, "{") {
		return "", errors.New("it is not a schema in JSON or YAML")
	}
	return converted, nil
}
