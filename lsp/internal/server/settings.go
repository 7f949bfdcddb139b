package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"pulumi-k8s-lsp/internal/cluster"
	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/external"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/settings"
	"pulumi-k8s-lsp/internal/workspace"
)

// settingsState holds the editor's settings as it sent them. A key in live beats the same key in initial.
type settingsState struct {
	initial, live protocol.LSPAny
	// asked counts the requests for settings and the editor's own updates, so that a late reply cannot replace newer settings.
	asked int
	// shownErrors are the errors in the settings that have been shown, so that each is shown only once.
	shownErrors []string
	// cluster is the one that commands ask, unless badCluster says what is wrong with its settings.
	cluster    cluster.Options
	badCluster error
}

func (s *server) didChangeConfiguration(params *protocol.DidChangeConfigurationParams) error {
	var sections map[string]protocol.LSPAny
	if protocol.Unmarshal(params.Settings, &sections) != nil || sections[name] == nil {
		s.askForSettings()
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.settings.asked++
	s.applySettings(sections[name])
	return nil
}

func (s *server) askForSettings() {
	if !s.client.answersSettings {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.settings.asked++
	go func(question int) {
		var answers []protocol.LSPAny
		params := &protocol.ConfigurationParams{Items: []protocol.ConfigurationItem{{Section: new(name)}}}
		if s.call(protocol.MethodWorkspaceConfiguration, params, &answers) && len(answers) > 0 {
			s.mu.Lock()
			defer s.mu.Unlock()
			if question == s.settings.asked {
				s.applySettings(answers[0])
			}
		}
	}(s.settings.asked)
}

// applySettings needs the lock held.
func (s *server) applySettings(live protocol.LSPAny) {
	s.settings.live = live
	s.session.Configure(s.folderPaths(), s.options())
}

// options reads the settings, and shows the user what is newly wrong with them. It needs the lock held.
func (s *server) options() workspace.Options {
	given := map[string]json.RawMessage{}
	for _, layer := range []protocol.LSPAny{s.settings.initial, s.settings.live} {
		// Editors say "no settings" in many ways: nothing, null, or an empty list.
		_ = json.Unmarshal(layer, &given)
	}
	var editor workspace.EditorSettings
	outside := external.Options{CacheFolder: external.DefaultCacheFolder()}
	var problems [7]error
	editor.Release, problems[0] = readRelease(given["kubernetesVersion"])
	editor.Schemas, problems[1] = readSchemas(given["schemas"], s.folders)
	editor.Rules, problems[2] = readRules(given["rules"])
	problems[3] = readSetting(given, "schemaLocations", &outside.Locations, "a list of templates")
	problems[4] = readSetting(given, "online", &outside.Online, "true or false")
	problems[5] = readSetting(given, "openFilesOnly", &editor.OpenFilesOnly, "true or false")
	var since string
	problems[6] = readSetting(given, "since", &since, "a git revision")
	s.settings.cluster, s.settings.badCluster = readCluster(given)

	shown := s.settings.shownErrors
	s.settings.shownErrors = nil
	if all := errors.Join(problems[:]...); all != nil {
		s.settings.shownErrors = strings.Split(all.Error(), "\n")
	}
	for _, complaint := range s.settings.shownErrors {
		if !slices.Contains(shown, complaint) {
			s.Misconfigured(errors.New(complaint))
		}
	}
	return workspace.Options{Editor: editor, External: outside, Since: since}
}

// isUnset allows for Lua, in which an empty mapping and an empty list are one.
func isUnset(raw json.RawMessage) bool {
	return slices.Contains([]string{"", "null", `""`, "[]", "{}"}, string(raw))
}

func readSetting(given map[string]json.RawMessage, key string, into any, shape string) error {
	if !isUnset(given[key]) && json.Unmarshal(given[key], into) != nil {
		return fmt.Errorf("the setting %s must be %s", key, shape)
	}
	return nil
}

func readRelease(raw json.RawMessage) (schema.Release, error) {
	if isUnset(raw) {
		return 0, nil
	}
	var text string
	if json.Unmarshal(raw, &text) != nil {
		return 0, fmt.Errorf("the setting kubernetesVersion must be a string, such as %q", schema.Newest)
	}
	release, err := schema.ParseRelease(text)
	if err != nil {
		err = fmt.Errorf("the setting kubernetesVersion: %w", err)
	}
	return release, err
}

func readSchemas(raw json.RawMessage, folders []folder) (paths []string, problems error) {
	var given []string
	if !isUnset(raw) && json.Unmarshal(raw, &given) != nil {
		return nil, errors.New("the setting schemas must be a list of paths")
	}
	for _, each := range given {
		each = expandHome(each)
		if filepath.IsAbs(each) {
			paths = append(paths, filepath.ToSlash(each))
			continue
		}
		found, err := inFolders(filepath.ToSlash(each), folders)
		paths, problems = append(paths, found...), errors.Join(problems, err)
	}
	return paths, problems
}

func expandHome(given string) string {
	if rest, inHome := strings.CutPrefix(given, "~/"); inHome {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return given
}

// inFolders finds a relative path in each folder that has it. A repository's
// own settings may give one, so it must not lead outside.
func inFolders(relative string, folders []folder) (found []string, err error) {
	var missing []string
	for _, each := range folders {
		full := workspace.Identify(path.Join(each.identity, relative))
		if !strings.HasPrefix(full+"/", each.identity+"/") {
			err = fmt.Errorf("the setting schemas: %q leads out of the workspace; if that is meant, give an absolute path", relative)
		} else if _, absent := os.Stat(full); absent != nil {
			missing = append(missing, full)
		} else {
			found = append(found, full)
		}
	}
	if len(folders) == 0 {
		err = fmt.Errorf("the setting schemas: %q is relative, but no folder is open", relative)
	}
	if len(found) == 0 {
		// Loading it says that it is missing, and is tried again when it appears.
		found = missing[:min(len(missing), 1)]
	}
	return found, err
}

func readRules(raw json.RawMessage) (severities map[string]rules.Severity, problems error) {
	if isUnset(raw) {
		return nil, nil
	}
	var given map[string]string
	if json.Unmarshal(raw, &given) != nil {
		return nil, errors.New(`the setting rules must map rule ids to "off" or a severity`)
	}
	severities = map[string]rules.Severity{}
	for _, id := range slices.Sorted(maps.Keys(given)) {
		switch severity, known := settings.ParseSeverity(given[id]); {
		case engine.Registry().Rule(id) == nil:
			problems = errors.Join(problems, fmt.Errorf("the setting rules: there is no rule %q", id))
		case !known:
			problems = errors.Join(problems,
				fmt.Errorf("the setting rules: %s cannot be %q; use off, error, warning, info or hint", id, given[id]))
		default:
			severities[id] = severity
		}
	}
	return severities, problems
}
