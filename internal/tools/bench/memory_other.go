//go:build !unix

package main

import "os"

func readPeakMemory(*os.ProcessState) int64 { return 0 }
