package repl

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/hclconsole/hclconsole/internal/service"
	"github.com/hclconsole/hclconsole/render"
	"github.com/hclconsole/hclconsole/render/export"
)

// inKeyword separates the two arguments of :find.
var inKeyword = regexp.MustCompile(`\s+in(\s+|$)`)

// parseSearch splits TEXT [in EXPR]. TEXT may be a quoted string, and otherwise ends before the first in.
func parseSearch(argument string) (text, expression string, _ error) {
	text, rest := argument, ""
	if strings.HasPrefix(argument, `"`) {
		quoted, err := strconv.QuotedPrefix(argument)
		if err != nil {
			return "", "", errors.New("the quoted TEXT of :find is not closed, or has an invalid escape")
		}
		text, _ = strconv.Unquote(quoted)
		rest = argument[len(quoted):]
	} else if location := inKeyword.FindStringIndex(argument); location != nil {
		text, rest = argument[:location[0]], argument[location[0]:]
	}
	if location := inKeyword.FindStringIndex(rest); location != nil && location[0] == 0 {
		expression = rest[location[1]:]
	}
	if text == "" || rest != "" && expression == "" {
		return "", "", errors.New("the command is written :find TEXT [in EXPR]")
	}
	return text, expression, nil
}

func (e *execution) printMatches(argument string) error {
	text, expression, err := parseSearch(argument)
	if err != nil {
		return err
	}
	var search service.Search
	if expression == "" {
		search, err = e.view.SearchScope(text, e.EvalContext)
	} else {
		search, err = e.view.SearchValue(text, e.newQuery(expression))
	}
	switch {
	case err != nil:
		return err
	case e.isJSON():
		e.print(export.EncodeSearch(e.stdoutPrinter(), e.Mode, search))
	default:
		e.print(e.stdoutPrinter().FormatSearch(search))
	}
	return nil
}

// completeSearch completes the EXPR of :find, and nothing in its TEXT.
func (e *execution) completeSearch(argument string) service.Completion {
	if location := inKeyword.FindStringIndex(argument); location != nil && !strings.HasSuffix(argument[:location[1]], "in") {
		return e.view.CompleteExpression(e.EvalContext, argument[location[1]:])
	}
	return service.Completion{}
}

func (e *execution) printValueTable(text string) error {
	table, err := e.view.Tabulate(e.newQuery(text))
	switch {
	case err != nil:
		return err
	case e.isJSON():
		e.print(export.EncodeTable(e.stdoutPrinter(), text, e.Mode, table))
	default:
		e.print(e.stdoutPrinter().FormatValueTable(table))
	}
	return nil
}

func (e *execution) printNames(text string) error {
	names, err := e.view.ListNames(e.EvalContext, text)
	switch {
	case err != nil:
		return err
	case e.isJSON():
		e.print(export.EncodeNames(e.stdoutPrinter(), names))
	case len(names) == 0:
		e.printNotice("no name in this module or below contains %q", text)
	case e.options.Format == Value || e.options.Format == Raw:
		var rows [][]string
		for _, name := range names {
			rows = append(rows, []string{name.Address, render.FormatLocation(name.Header)})
		}
		e.printTable(rows)
	default:
		e.print(e.stdoutPrinter().FormatNames(names))
	}
	return nil
}
