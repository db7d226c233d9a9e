package remotestate_test

import (
	"io/fs"
	"testing"
	"testing/fstest"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/provider"
	"github.com/hclconsole/hclconsole/internal/provider/remotestate"
)

func TestALocalStateIsReadAndAnAbsentOneIsMissing(t *testing.T) {
	files := fstest.MapFS{"net.tfstate": {Data: []byte(`{"version": 4, "outputs": {"cidr": {"value": "10.0.0.0/8", "type": "string"}}}`)}}
	outputs := func(path string) cty.Value {
		read, _ := remotestate.Backend{}.Over(addr.ParseProvider("terraform"), nil).Read(t.Context(), provider.Instance{
			Addr: addr.Instance{Resource: addr.Resource{Mode: addr.Data, Type: "terraform_remote_state"}},
			Host: provider.Host{ReadFile: func(name string) ([]byte, error) { return fs.ReadFile(files, name) }},
			Config: cty.ObjectVal(map[string]cty.Value{
				"backend":  cty.StringVal("local"),
				"config":   cty.ObjectVal(map[string]cty.Value{"path": cty.StringVal(path)}),
				"defaults": cty.ObjectVal(map[string]cty.Value{"cidr": cty.StringVal("unused"), "spare": cty.True}),
			}),
		})
		return read.Value.GetAttr("outputs")
	}
	expected := cty.ObjectVal(map[string]cty.Value{"cidr": cty.StringVal("10.0.0.0/8"), "spare": cty.True})
	if got := outputs("net.tfstate"); !got.RawEquals(expected) {
		t.Errorf("got %#v", got)
	}
	if got := outputs("absent.tfstate"); got.IsKnown() {
		t.Errorf("an absent state gives %#v", got)
	}
}
