package service

import "testing"

func TestPreviewerHasNoProviders(t *testing.T) {
	view, previewer := loadView(t, sampleModule, LoadOptions{Providers: true}), NewPreviewer()
	format := func(result Result) string { return result.Value.AsString() }
	if actual := previewer.Preview(t.Context(), view, inPlan.newQuery("upper(terraform_data.app.input"), format); actual != "NORTH-APP" {
		t.Fatalf("the preview is %q", actual)
	}
	if view.evaluator.Config().Plugins == nil || previewer.view.evaluator.Config().Plugins != nil {
		t.Error("expected plugins in the view, and none in the previewer")
	}
}
