package listformat

// FormatOmittedNouns is like FormatOmitted, and names the items: "and 3 more lines". noun must take an s in the plural.
func FormatOmittedNouns(omittedCount int, noun string) string {
	if omittedCount != 1 {
		noun += "s"
	}
	return FormatOmitted(omittedCount) + " " + noun
}
