package vfs

// Incomplete is a file system in which a command that hclconsole does not run may create files before Terraform reads them.
// A file that is absent from it is therefore not certainly absent.
type Incomplete interface {
	FS
	// DescribeWriter names that command, as a noun phrase for messages.
	DescribeWriter() string
}
