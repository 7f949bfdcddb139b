package workspace

import "path"

// warnOfSettings tells, once, of the first thing wrong with the settings of the file being checked.
func (s *Session) warnOfSettings(c *turn) {
	w := c.snapshot.Workspace
	nearest := w.settingsIn(path.Dir(c.path))
	if nearest == nil {
		return
	}
	// Fixing a mistake need not change what the file says, so the workspace may hold an older text.
	name := nearest.source.Path
	if nearest = w.readSettings(path.Dir(name)); nearest == nil {
		return
	}
	if c.snapshot.Document(name) != nil {
		// They are underlined already.
		nearest.Mistakes = nil
	}
	s.telling.Lock()
	defer s.telling.Unlock()
	if failures := w.failuresOf(nearest, name); len(failures) == 0 {
		delete(s.warned, name)
	} else if message := failures[0].Error(); message != s.warned[name] {
		s.warned[name] = message
		s.listener.Misconfigured(failures[0])
	}
}
