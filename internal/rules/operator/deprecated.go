package operator

func (w *workspace) checkOldFields() {
	for _, field := range setAmong(w.stack, "expectNoRefreshChanges", "retryOnUpdateConflict") {
		if w.release > v1 {
			w.pass.ReportKey(fieldIgnored, field, "%s has no effect since operator 2.0; remove it", w.pass.Name(field)).
				Fix("Remove "+w.pass.Name(field), field.Remove())
		}
	}
	for _, field := range setAmong(w.stack, "accessTokenSecret", "envs", "envSecrets", "gitAuthSecret") {
		instead := "envRefs"
		switch {
		case field.Key == "accessTokenSecret":
			instead = "envRefs." + tokenVariable
		case field.Key == "gitAuthSecret":
			instead = "gitAuth"
		case w.release > v1:
			instead = "envRefs or workspaceTemplate.spec.envFrom"
		}
		if field.Key == "envs" && w.release >= v21 {
			instead += " (it lists ConfigMaps; ESC environments go in environment)"
		}
		w.pass.ReportKey(fieldDeprecated, field, "%s is deprecated; use %s", w.pass.Name(field), instead)
	}
}
