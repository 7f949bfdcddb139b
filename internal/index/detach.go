package index

import "strings"

// detach copies the summary's strings into one buffer of about the size, so that it keeps no source text alive.
func (s *Summary) detach(size int) {
	var buffer strings.Builder
	buffer.Grow(size)
	s.eachString(func(text *string) {
		if *text == "" {
			// Even an empty slice of a text points into it.
			*text = ""
			return
		}
		start := buffer.Len()
		buffer.WriteString(*text)
		*text = buffer.String()[start:]
	})
}

func (s *Summary) eachString(visit func(*string)) {
	for _, text := range [...]*string{&s.Group, &s.Kind, &s.Name, &s.Namespace, &s.MadeName, &s.JSON} {
		visit(text)
	}
	for i := range s.Watched {
		visit(&s.Watched[i])
	}
	var pod Pod
	if s.Pod != nil {
		pod = *s.Pod
	}
	for _, labels := range [...][]Label{s.Labels.Items, s.Selector.Items, s.Spec.Items, pod.Labels.Items} {
		for i := range labels {
			visit(&labels[i].Key)
			visit(&labels[i].Value)
		}
	}
	for _, ports := range [...][]Port{s.Ports.Items, pod.Ports.Items} {
		for i := range ports {
			visit(&ports[i].Name)
			visit(&ports[i].TargetName)
		}
	}
	for i := range s.Keys {
		visit(&s.Keys[i].Name)
		visit(&s.Keys[i].Path)
	}
	for i := range s.References {
		r := &s.References[i]
		for _, text := range [...]*string{&r.Target.Group, &r.Target.Kind, &r.Name, &r.Namespace, &r.Part} {
			visit(text)
		}
	}
}
