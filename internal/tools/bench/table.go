package main

import (
	"fmt"
	"strings"
	"time"
)

// A row is one measurement.
type row struct {
	name         string
	failed       bool
	ours, theirs []sample
	theirCommand string
	// baseline names what theirs measured, if that was hclconsole too.
	baseline string

	series string // shared by the same work at different sizes
	size   int
	// growthOnly keeps the row out of the table of single measurements.
	growthOnly bool
}

func formatTable(rows []row, withTerraform bool) string {
	head := []string{"Work", "Time", "CPU", "Peak memory"}
	if withTerraform {
		head = append(head, "Terraform", "CPU", "Peak memory", "Times faster", "Times less CPU")
	}
	lines := [][]string{head}
	for _, r := range rows {
		if !r.growthOnly && r.baseline == "" {
			lines = append(lines, r.cells())
		}
	}
	return formatMarkdown(lines)
}

func (r row) cells() []string {
	if r.failed {
		return []string{r.name, "FAILED"}
	}
	ours := median(r.ours)
	cells := []string{r.name, formatTime(ours.elapsed), formatTime(ours.cpu), formatMemory(ours.memory)}
	if len(r.theirs) == 0 {
		return cells
	}
	theirs := median(r.theirs)
	return append(cells, "`"+r.theirCommand+"` "+formatTime(theirs.elapsed), formatTime(theirs.cpu), formatMemory(theirs.memory),
		formatRatio(theirs.elapsed, ours.elapsed), formatRatio(theirs.cpu, ours.cpu))
}

// formatRelativeTable shows what commands cost beside others of hclconsole.
func formatRelativeTable(rows []row) string {
	lines := [][]string{{"Work", "Time", "CPU", "Peak memory", "Beside", "Time", "CPU", "Times the time", "Times the CPU"}}
	for _, r := range rows {
		if r.baseline != "" {
			ours, theirs := median(r.ours), median(r.theirs)
			lines = append(lines, []string{
				r.name, formatTime(ours.elapsed), formatTime(ours.cpu), formatMemory(ours.memory),
				r.baseline, formatTime(theirs.elapsed), formatTime(theirs.cpu), formatFraction(ours.elapsed, theirs.elapsed), formatFraction(ours.cpu, theirs.cpu),
			})
		}
	}
	if len(lines) == 1 {
		return ""
	}
	return "\n" + formatMarkdown(lines)
}

func formatFraction(a, b time.Duration) string { return fmt.Sprintf("%.2f", a.Seconds()/b.Seconds()) }

// formatGrowthTable shows how hclconsole's cost grows from the small size to the large.
func formatGrowthTable(rows []row) string {
	lines := [][]string{{"Work", fmt.Sprint("CPU at ", small), fmt.Sprint("CPU at ", large), "CPU grows by", "Memory grows by"}}
	base := map[string]sample{}
	for _, r := range rows {
		if r.size == small {
			base[r.series] = median(r.ours)
		} else if from, ok := base[r.series]; ok && r.size == large {
			to := median(r.ours)
			lines = append(lines, []string{r.series, formatTime(from.cpu), formatTime(to.cpu), formatRatio(to.cpu, from.cpu), formatRatio(to.memory, from.memory)})
		}
	}
	if len(lines) == 1 {
		return ""
	}
	return "\n" + formatMarkdown(lines)
}

// formatMarkdown formats a table whose header is lines[0], padding short rows with empty cells.
func formatMarkdown(lines [][]string) string {
	var b strings.Builder
	columns := len(lines[0])
	for i, cells := range lines {
		for _, cell := range cells {
			b.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
		}
		b.WriteString(strings.Repeat("| ", columns-len(cells)) + "|\n")
		if i == 0 {
			b.WriteString("|---" + strings.Repeat("|--:", columns-1) + "|\n")
		}
	}
	return b.String()
}

func formatRatio[T ~int64](a, b T) string {
	if b == 0 {
		return ""
	}
	return fmt.Sprintf("%.1f", float64(a)/float64(b))
}

func formatTime(d time.Duration) string {
	if d == 0 {
		return ""
	}
	if d >= time.Second {
		return fmt.Sprintf("%.2f s", d.Seconds())
	}
	return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
}

func formatMemory(bytes int64) string {
	if bytes == 0 {
		return ""
	}
	return fmt.Sprintf("%.0f MB", float64(bytes)/1e6)
}
