package funcs

import "path/filepath"

func (t *templates) recordText(template source) {
	name := filepath.Clean(template.name)
	if t.texts == nil {
		t.texts = map[string]string{}
	}
	if text, seen := t.texts[name]; seen && text != template.text {
		template.text = ""
	}
	t.texts[name] = template.text
}

// TemplateText returns the text of a template that has been rendered, by the file name in its ranges.
// It is "" if there is none, or if several strings share that name.
func (t *Table) TemplateText(name string) string { return t.templates.texts[filepath.Clean(name)] }
