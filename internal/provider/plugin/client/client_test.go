package client

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"google.golang.org/protobuf/proto"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/provider/plugin/plugintest"
	"github.com/hclconsole/hclconsole/internal/provider/plugin/wire"
	"github.com/hclconsole/hclconsole/internal/schema"
)

func TestMain(m *testing.M) {
	plugintest.Main()
	os.Exit(m.Run())
}

func TestCrashClosesTheClient(t *testing.T) {
	program, err := plugintest.Install(t.TempDir(), "tiny", 6)
	if err != nil {
		t.Fatal(err)
	}
	c, err := Start(t.Context(), program)
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	declared, err := c.GetSchema(t.Context())
	if err != nil || !declared.Optional || c.Protocol() != 6 {
		t.Fatalf("protocol %d gives %+v, %v", c.Protocol(), declared, err)
	}
	for _, argument := range []string{"crash", "afterwards"} {
		if _, err := c.CallFunction(t.Context(), "shout", declared.Functions["shout"], []cty.Value{cty.StringVal(argument)}); !errors.Is(err, ErrExited) {
			t.Errorf("%s: %v", argument, err)
		}
	}
}

func TestFailedStartReportsCauseAndCleansUp(t *testing.T) {
	program := filepath.Join(t.TempDir(), "absent")
	temp, err := os.MkdirTemp("", "") //nolint:usetesting // The test's own directory has too long a name for a socket.
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", temp)
	if _, err := Start(t.Context(), program); err == nil || !strings.Contains(err.Error(), "absent") {
		t.Errorf("the error is %v", err)
	}
	if err := os.Remove(temp); err != nil {
		t.Error(err)
	}
}

func TestProviderConfigPassesOnlyRelevantSettings(t *testing.T) {
	text := &schema.Attribute{Type: cty.String, Optional: true}
	block := &schema.Block{Attributes: map[string]*schema.Attribute{
		"region": text, "profile": text, "access_key": text, "skip_metadata_api_check": text,
	}}
	mine := cty.StringVal("mine")
	config := NewProviderConfig("aws", cty.ObjectVal(map[string]cty.Value{"region": mine, "profile": mine, "access_key": mine})).buildValue(block, "")
	expected := cty.ObjectVal(map[string]cty.Value{
		"region": mine, "profile": cty.NullVal(cty.String), "access_key": cty.StringVal(PlaceholderText), "skip_metadata_api_check": cty.StringVal("true"),
	})
	if !config.RawEquals(expected) {
		t.Errorf("the provider block is %#v", config)
	}
}

func TestProposalOfNestedAttributes(t *testing.T) {
	body := &schema.Block{Attributes: map[string]*schema.Attribute{"set": {Type: cty.String, Optional: true}, "id": {Type: cty.String, Computed: true}}}
	nested := &schema.NestedAttributes{Nesting: schema.Single, Block: body}
	block := &schema.Block{Attributes: map[string]*schema.Attribute{"n": {Type: body.Type(), Nested: nested, Optional: true, Computed: true}}}
	unset, a, one := cty.NullVal(cty.String), cty.StringVal("a"), cty.StringVal("1")
	object := func(set, id cty.Value) cty.Value {
		return cty.ObjectVal(map[string]cty.Value{"n": cty.ObjectVal(map[string]cty.Value{"set": set, "id": id})})
	}
	absent := cty.ObjectVal(map[string]cty.Value{"n": cty.NullVal(body.Type())})
	for name, test := range map[string][3]cty.Value{
		"a computed part is kept":            {object(unset, one), object(a, unset), object(a, one)},
		"what the provider made is kept":     {object(unset, one), absent, object(unset, one)},
		"what was configured can be removed": {object(a, one), absent, absent},
	} {
		if got := ProposeNewState(block, test[0], test[1]); !got.RawEquals(test[2]) {
			t.Errorf("%s: %#v", name, got)
		}
	}
}

func FuzzSchema(f *testing.F) {
	attributes := []*wire.Attribute{{Name: "a", Type: []byte(`["object",{"b":"string"},["b"]]`)}}
	block, _ := proto.Marshal(&wire.Schema{Block: &wire.Block{
		Attributes: []*wire.Attribute{{Name: "n", Nested: &wire.NestedAttributes{Nesting: wire.Nesting_SET, Attributes: attributes}}},
		Blocks:     []*wire.NestedBlock{{Name: "b", Nesting: wire.Nesting_GROUP, Block: &wire.Block{Attributes: attributes}}},
	}})
	response, _ := proto.Marshal(&wire.SchemaResponse{Provider: block, Resources: map[string][]byte{"t": block}})
	f.Add(response)
	f.Fuzz(func(t *testing.T, encoded []byte) {
		declared, err := ParseSchema(encoded)
		if err != nil {
			return
		}
		for _, name := range declared.Types(addr.Managed) {
			block, _, err := declared.Block(addr.Managed, name)
			if err != nil {
				continue
			}
			if empty, err := Conform(block, cty.EmptyObjectVal); err == nil && len(empty.Type().TestConformance(block.Type())) > 0 {
				t.Errorf("%#v does not fit its own block", empty)
			}
		}
	})
}
