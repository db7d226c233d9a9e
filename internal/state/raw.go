package state

import "encoding/base64"

// Raw is an instance in the form that its provider's UpgradeResourceState takes.
type Raw struct {
	// Attributes holds JSON.
	Attributes    []byte
	SchemaVersion int64
	// Private is the provider's private data, or nil if there is none or it is malformed.
	Private []byte
}

// Raw reports false unless the instance comes from a state file and has JSON attributes. i may be nil.
func (i *Instance) Raw() (Raw, bool) {
	if i == nil || i.form != fileForm {
		return Raw{}, false
	}
	raw := Raw{Attributes: []byte(i.attributes), SchemaVersion: i.schemaVersion}
	if private, err := base64.StdEncoding.DecodeString(i.private); err == nil && len(private) > 0 {
		raw.Private = private
	}
	return raw, true
}
