package terragrunt

import "testing"

func TestScanBackendBlock(t *testing.T) {
	for _, test := range []struct {
		text, expectedType string
		expectedFound      bool
	}{
		{"terraform {\n  backend \"s3\" {}\n}", "s3", true},
		{"terraform {\n  backend \"\" {\n bucket = \n}", "", true},
		{"terraform {\n  cloud {}\n}", "cloud", true},
		{"/*\nbackend \"s3\" {}\n*/\n# cloud {}", "", false},
		{"locals {\n  backend = \"s3\"\n  cloud = {}\n}", "", false},
	} {
		if backendType, found := scanBackendBlock(test.text); backendType != test.expectedType || found != test.expectedFound {
			t.Errorf("%q: got %q and %t", test.text, backendType, found)
		}
	}
}
