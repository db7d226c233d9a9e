package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/hclconsole/hclconsole/render"
)

func newSchemaCommand(app *application) *cobra.Command {
	cmd := &cobra.Command{Use: "schema [flags] [DIR]", Short: "Cache the exact schemas of the providers installed in DIR", Args: allowOneDirectory}
	app.setRun(cmd, app.cacheSchemas)
	app.addConfigurationFlags(cmd)
	return cmd
}

func (app *application) cacheSchemas(ctx context.Context) error {
	entries, err := app.service.CacheSchemas(ctx, app.options)
	if err != nil {
		return err
	}
	var rows [][]string
	for _, entry := range entries {
		rows = append(rows, []string{entry.Provider.String(), entry.Version, render.FormatCount(entry.Types, "type"), entry.Path})
	}
	app.printOutput(render.Printer{}.FormatTable(rows))
	return nil
}
